// The signals that need no material: linear depth, ID and velocity.
#include "own_motion.wgsl"

var depth: texture_depth_2d;
#if has(linearDepth)
var linearDepth: texture_storage_2d<r32float, write>;
#endif
#if has(sceneId)
var sceneId: texture_storage_2d<r32uint, write>;
#endif
#if has(motionVector)
var motionVector: texture_storage_2d<$format(motionVector), write>;
#endif

fn velocityAt(pixel: vec2u, stored: f32) -> vec2f {
  let point = pointAt(pixel, stored);
  return velocityFrom(projectPreviously(point + ownMotionAt(pixel, point.xyz)).xy, pixel);
}

@compute @workgroup_size(16, 8)
fn writeSignals(@builtin(global_invocation_id) id: vec3u) {
  let pixel = id.xy;
  if (any(pixel >= vec2u(view.size))) {
    return;
  }
  let stored = textureLoad(depth, pixel, 0);
#if has(linearDepth)
  textureStore(linearDepth, pixel, vec4f(select(linearizeDepth(stored), 0.0, stored == 0.0)));
#endif
#if has(sceneId)
  let record = visibleAt(pixel).record;
  var node = 0u;
  if (record != NO_RECORD) {
    node = instances[drawRecords[record].instance].id;
  }
  textureStore(sceneId, pixel, vec4u(node));
#endif
#if has(motionVector)
  textureStore(motionVector, pixel, vec4f(velocityAt(pixel, stored), 0.0, 0.0));
#endif
}
