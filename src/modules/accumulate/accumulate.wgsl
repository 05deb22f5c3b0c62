#include "weft/pixel_pass.wgsl"

var sceneColor: texture_2d<f32>;
var sumSoFar: texture_2d<f32>;
var<uniform> weight: f32;

fn shadePixel(pixel: vec2u) -> vec4f {
  var sum = weight * finiteColor(textureLoad(sceneColor, pixel, 0));
#if has(sumSoFar)
  sum += textureLoad(sumSoFar, pixel, 0);
#endif
  return min(sum, vec4f(HALF_MAX));
}
