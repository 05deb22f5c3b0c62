#include "weft/pixel_pass.wgsl"

var sceneColor: texture_2d<f32>;
var previous: texture_2d<f32>;
var<uniform> fade: f32;

fn shadePixel(pixel: vec2u) -> vec4f {
  var color = textureLoad(sceneColor, pixel, 0);
#if has(previous)
  color = vec4f(max(color.rgb, fade * textureLoad(previous, pixel, 0).rgb), color.a);
#endif
  // One bad pixel would otherwise stay for good.
  return finiteColor(color);
}
