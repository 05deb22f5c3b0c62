#include "weft/samplers.wgsl"

// For four texels in a row, at `t` of the way from the second to the third. A sharpness of 0.5
// gives the spline proper, and more makes up for the blur of resampling again and again.
fn catmullRomWeights(t: f32, sharpness: f32) -> vec4f {
  let cubic = vec4f(0.0, 2.0, -2.0, 0.0) + sharpness * vec4f(-1.0, -1.0, 1.0, 1.0);
  let quadratic = vec4f(0.0, -3.0, 3.0, 0.0) + sharpness * vec4f(2.0, 1.0, -2.0, -1.0);
  let linear = sharpness * vec4f(-1.0, 0.0, 1.0, 0.0);
  return ((cubic * t + quadratic) * t + linear) * t + vec4f(0.0, 1.0, 0.0, 0.0);
}

// Five bilinear taps stand for sixteen texels: the middle two of each row and column share a tap,
// and the corners are dropped. Jimenez 2016, "Filmic SMAA". `position` is in pixels.
fn sampleCatmullRom(image: texture_2d<f32>, position: vec2f, size: vec2f, sharpness: f32) -> vec4f {
  let second = floor(position - 0.5) + 0.5;
  let x = catmullRomWeights(position.x - second.x, sharpness);
  let y = catmullRomWeights(position.y - second.y, sharpness);
  let inner = vec2f(x.y + x.z, y.y + y.z);
  let before = (second - 1.0) / size;
  let middle = (second + vec2f(x.z, y.z) / inner) / size;
  let after = (second + 2.0) / size;
  let arms = mat4x4f(
    textureSampleLevel(image, linearClamp, vec2f(before.x, middle.y), 0.0),
    textureSampleLevel(image, linearClamp, vec2f(after.x, middle.y), 0.0),
    textureSampleLevel(image, linearClamp, vec2f(middle.x, before.y), 0.0),
    textureSampleLevel(image, linearClamp, vec2f(middle.x, after.y), 0.0));
  let weights = vec4f(x.xw * inner.y, y.xw * inner.x);
  let center = textureSampleLevel(image, linearClamp, middle, 0.0);
  return arms * weights + center * (1.0 - dot(weights, vec4f(1.0)));
}
