#include "weft/color.wgsl"
#include "weft/pixel_pass.wgsl"

var sceneColor: texture_2d<f32>;
var<uniform> saturation: f32;

fn shadePixel(pixel: vec2u) -> vec4f {
  let color = textureLoad(sceneColor, pixel, 0);
  return vec4f(mix(vec3f(luminance(color.rgb)), color.rgb, saturation), color.a);
}
