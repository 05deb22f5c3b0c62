// The signals that need no material: linear depth, ID and velocity.
#include "weft/scene.wgsl"
#include "weft/velocity.wgsl"
#include "weft/visibility.wgsl"

var depth: texture_depth_2d;
var surfaceMotion: texture_2d<f32>;
#if has(linearDepth)
var linearDepth: texture_storage_2d<r32float, write>;
#endif
#if has(sceneId)
var sceneId: texture_storage_2d<r32uint, write>;
#endif
#if has(motionVector)
var motionVector: texture_storage_2d<$format(motionVector), write>;
#endif

// Where a point of an instance was in the last frame.
fn previousPosition(position: vec3f, record: DrawRecord) -> vec3f {
  let now = instances[record.instance];
  let before = previousInstances[record.instance];
  // The inverse's rows are the normal matrix's columns, up to one factor.
  let inverse = normalMatrix(now, record.flags);
  let factor = dot(inverse[0], linearPart(now)[0]);
  let scaled = (position - translationFromOrigin(now)) * inverse;
  let inMesh = scaled * select(1.0 / factor, 0.0, factor == 0.0);
  // As a difference, so that an instance at rest has exactly none.
  let moved = (linearPart(before) - linearPart(now)) * inMesh;
  return position + moved + (translationFromOrigin(before) - translationFromOrigin(now));
}

fn velocityAt(pixel: vec2u, stored: f32) -> vec2f {
  var before = pointAt(pixel, stored);
#if has(surfaceMotion)
  before += textureLoad(surfaceMotion, pixel, 0);
#elif has(visibility)
  let record = visibleAt(pixel).record;
  if (record != NO_RECORD) {
    before = vec4f(previousPosition(before.xyz, drawRecords[record]), 1.0);
  }
#endif
  return velocityFrom(projectPreviously(before).xy, pixel);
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
