// A Catmull-Rom filter over 4x4 texels without the corners, held within the range of the nearest
// four so that it does not ring. Texels are loaded singly: a filtered tap would spread a NaN.
#include "weft/pixel_pass.wgsl"

var sceneColor: texture_2d<f32>;
var<uniform> scale: vec2f;

// For four texels in a row, at `t` of the way from the second to the third.
fn catmullRomWeights(t: f32) -> vec4f {
  let cubic = vec4f(-0.5, 1.5, -1.5, 0.5);
  let quadratic = vec4f(1.0, -2.5, 2.0, -0.5);
  let linear = vec4f(-0.5, 0.0, 0.5, 0.0);
  return ((cubic * t + quadratic) * t + linear) * t + vec4f(0.0, 1.0, 0.0, 0.0);
}

fn texel(position: vec2f, x: f32, y: f32) -> vec4f {
  let last = vec2f(textureDimensions(sceneColor)) - 1.0;
  let inside = clamp(position + vec2f(x, y), vec2f(0.0), last);
  return finiteColor(textureLoad(sceneColor, vec2u(inside), 0));
}

fn shadePixel(pixel: vec2u) -> vec4f {
  let position = (vec2f(pixel) + 0.5) * scale - 0.5;
  let p = floor(position);
  let x = catmullRomWeights(position.x - p.x);
  let y = catmullRomWeights(position.y - p.y);
  let upper = mat4x4f(texel(p, -1, 0), texel(p, 0, 0), texel(p, 1, 0), texel(p, 2, 0));
  let lower = mat4x4f(texel(p, -1, 1), texel(p, 0, 1), texel(p, 1, 1), texel(p, 2, 1));
  let above = mat2x4f(texel(p, 0, -1), texel(p, 1, -1)) * x.yz;
  let below = mat2x4f(texel(p, 0, 2), texel(p, 1, 2)) * x.yz;
  let color = mat4x4f(above, upper * x, lower * x, below) * y / (1.0 - (x.x + x.w) * (y.x + y.w));
  let least = min(min(upper[1], upper[2]), min(lower[1], lower[2]));
  let most = max(max(upper[1], upper[2]), max(lower[1], lower[2]));
  return clamp(color, least, most);
}
