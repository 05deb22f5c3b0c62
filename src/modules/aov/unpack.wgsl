// From the hits of surfaces.wgsl to an image for each AOV that is wanted.
#include "weft/scene.wgsl"
#include "weft/velocity.wgsl"

var hits: texture_2d<u32>;
#if has(depth)
var depth: texture_storage_2d<r32float, write>;
#endif
#if has(id)
var id: texture_storage_2d<r32uint, write>;
#endif
#if has(instance)
// By draw record + 1.
var<storage> instanceIds: array<u32>;
var instance: texture_storage_2d<r32uint, write>;
#endif
#if has(velocity)
var velocity: texture_storage_2d<rg32float, write>;
#endif

fn skyVelocity(pixel: vec2u) -> vec2f {
  let point = pointAt(pixel, 0.0);
  let now = view.clipFromWorld * point;
  return now.xy / now.w - projectPreviously(point).xy;
}

@compute @workgroup_size(16, 8)
fn unpackHit(@builtin(global_invocation_id) thread: vec3u) {
  let pixel = thread.xy;
  if (any(pixel >= textureDimensions(hits))) {
    return;
  }
  let hit = textureLoad(hits, pixel, 0);
#if has(depth)
  textureStore(depth, pixel, vec4f(bitcast<f32>(hit.y)));
#endif
#if has(id)
  var node = 0u;
  if (hit.x != 0u) {
    node = instances[drawRecords[hit.x - 1u].instance].id;
  }
  textureStore(id, pixel, vec4u(node));
#endif
#if has(instance)
  textureStore(instance, pixel, vec4u(instanceIds[hit.x]));
#endif
#if has(velocity)
  // What was behind the camera comes from far outside the picture.
  let moved = select(bitcast<vec2f>(hit.zw), skyVelocity(pixel), hit.x == 0u);
  // Two projections of a point at rest may round differently.
  let real = select(moved, vec2f(0.0), abs(moved) < vec2f(1e-6));
  textureStore(velocity, pixel, vec4f(clamp(real, vec2f(-4.0), vec2f(4.0)), 0.0, 0.0));
#endif
}
