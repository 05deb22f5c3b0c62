// Adds a sample of ambient occlusion to their mean, at the output size.
#include "weft/pixel_pass.wgsl"

var occlusionImage: texture_2d<f32>;
var meanSoFar: texture_2d<f32>;
var<uniform> weight: f32;
var<uniform> scale: vec2f;

fn shadePixel(pixel: vec2u) -> vec4f {
  let open = textureLoad(occlusionImage, vec2u((vec2f(pixel) + 0.5) * scale), 0);
#if has(meanSoFar)
  let before = textureLoad(meanSoFar, pixel, 0);
  return before + (open - before) * weight;
#else
  return open;
#endif
}
