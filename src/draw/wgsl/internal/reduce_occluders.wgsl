// Makes the whole of occluders.wgsl's pyramid in one dispatch. A thread takes 16 by 16 pixels.
#include "weft/internal/occluders.wgsl"
#include "weft/samplers.wgsl"

var depth: texture_depth_2d;
var<storage, read_write> reduced: array<atomic<u32>>;

// Past the edge, the sampler repeats the edge's pixels.
fn farthestIn4x4(corner: vec2f) -> vec4f {
  let step = 1.0 / view.size;
  let near = (corner + 1.0) * step;
  let far = (corner + 3.0) * step;
  return min(
    min(textureGather(depth, nearestClamp, near), textureGather(depth, nearestClamp, far)),
    min(textureGather(depth, nearestClamp, vec2f(near.x, far.y)),
      textureGather(depth, nearestClamp, vec2f(far.x, near.y))));
}

fn reduceFinest(cell: vec2u) -> u32 {
  let corner = vec2f(cell << vec2u(FINEST_SHIFT));
  let four = min(
    min(farthestIn4x4(corner), farthestIn4x4(corner + vec2f(4.0, 0.0))),
    min(farthestIn4x4(corner + vec2f(0.0, 4.0)), farthestIn4x4(corner + 4.0)));
  let bits = ~bitcast<u32>(abs(min(min(four.x, four.y), min(four.z, four.w))));
  atomicStore(&reduced[occluderIndex(cell, 0u)], bits);
  return bits;
}

@compute @workgroup_size(32)
fn reduceOccluders(@builtin(global_invocation_id) id: vec3u) {
  if (f32(id.x << (FINEST_SHIFT + 1u)) >= view.size.x) {
    return;
  }
  var bits = 0u;
  for (var quarter = 0u; quarter < 4u; quarter++) {
    bits = max(bits, reduceFinest(2u * id.xy + vec2u(quarter & 1u, quarter >> 1u)));
  }
  for (var level = 1u; level <= COARSEST_LEVEL; level++) {
    atomicMax(&reduced[occluderIndex(id.xy >> vec2u(level - 1u), level)], bits);
  }
}
