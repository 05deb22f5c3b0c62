// Stores the environment in the pixels that no surface covers, and leaves the others alone.
#include "weft/color.wgsl"
#include "weft/depth.wgsl"
#include "weft/panorama.wgsl"

var sceneDepthAttachment: texture_depth_2d;
var panorama: texture_2d<f32>;
var<uniform> scale: vec3f;
var color: texture_storage_2d<$format(color), write>;

@compute @workgroup_size(16, 8)
fn drawSky(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= vec2u(view.size)) || textureLoad(sceneDepthAttachment, id.xy, 0) != 0.0) {
    return;
  }
  var radiance = scale;
#if has(panorama)
  let pixelAngle = select(2.0 * view.unprojection.y / view.size.y, 0.0, view.orthographic != 0u);
  radiance *= samplePanorama(panorama, rayDirectionAt(vec2f(id.xy) + 0.5), pixelAngle * view.gradientScale);
#endif
  textureStore(color, id.xy, finiteColor(vec4f(radiance * view.preExposure, 1.0)));
}
