// Copies a picture, with its colour scaled into or out of the view's pre-exposed units.
#include "weft/pixel_pass.wgsl"

struct Scaling {
  factor: f32,
  // The largest value that the target holds.
  limit: f32,
}

var sceneColor: texture_2d<f32>;
var<uniform> scaling: Scaling;

fn shadePixel(pixel: vec2u) -> vec4f {
  let color = textureLoad(sceneColor, pixel, 0);
  return vec4f(min(color.rgb * scaling.factor, vec3f(scaling.limit)), color.a);
}
