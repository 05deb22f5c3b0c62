#include "weft/fog.wgsl"
#include "weft/pixel_pass.wgsl"

// In metres. The sky has the air's light in it already, and gets only the fog.
const SKY_DISTANCE = 1e9;

var sceneColor: texture_2d<f32>;
var sceneDepthAttachment: texture_depth_2d;

fn shadePixel(pixel: vec2u) -> vec4f {
  let color = textureLoad(sceneColor, pixel, 0);
  let depth = textureLoad(sceneDepthAttachment, pixel, 0);
  let center = vec2f(pixel) + 0.5;
  if (depth == 0.0) {
    let start = worldPositionAt(center, 0.0).y;
    return behindVeil(color, heightFog(start, rayDirectionAt(center), SKY_DISTANCE));
  }
  return behindVeil(color, veilBefore(worldPositionAt(center, linearizeDepth(depth))));
}
