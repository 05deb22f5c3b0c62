// The visibility at every pixel, reconstructed as lighting does it.
#include "weft/depth_normals.wgsl"
#include "weft/pixel_pass.wgsl"
#include "weft/reduced.wgsl"

var sceneDepthAttachment: texture_depth_2d;
var ambientOcclusion: texture_2d<u32>;

fn shadePixel(pixel: vec2u) -> vec4f {
  let position = loadViewPosition(sceneDepthAttachment, vec2i(pixel));
  if (isSky(position)) {
    return vec4f(1.0);
  }
  let normal = normalFromDepth(sceneDepthAttachment, vec2i(pixel), position);
  return vec4f(vec3f(upsampleGuided(ambientOcclusion, pixel, position, normal)), 1.0);
}
