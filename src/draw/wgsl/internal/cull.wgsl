// Picks the drawables that can be seen, and a detail level for each.
#include "weft/internal/clip_boxes.wgsl"
#include "weft/internal/occluders.wgsl"

var<storage, read_write> picks: array<atomic<u32>>;

// For each draw record, whether the last frame found it hidden.
#if has(occluders)
var<storage, read_write> hidden: array<u32>;
var<storage> occluders: array<u32>;

fn isOccluded(corners: vec4f, nearest: f32) -> bool {
  let pixels = vec4u(clamp(corners, vec4f(0.0), view.size.xyxy - 1.0)) >> vec4u(FINEST_SHIFT);
  // The finest level in which the box spans at most nine cells each way.
  let span = max(pixels.z - pixels.x, pixels.w - pixels.y);
  let level = min(firstLeadingBit(span | 4u) - 2u, COARSEST_LEVEL);
  let cells = pixels >> vec4u(level);
  // The margin keeps a wall that faces the camera from hiding itself.
  let limit = ~bitcast<u32>(max(nearest, 0.0) * 1.0001 + 1e-7);
  for (var y = cells.y; y <= cells.w; y++) {
    let row = occluderIndex(vec2u(0u, y), level);
    for (var x = cells.x; x <= cells.z; x++) {
      if (occluders[row + x] >= limit) {
        return false;
      }
    }
  }
  return true;
}
#else
var<storage> hidden: array<u32>;
#endif

fn isVisible(box: ClipBox) -> bool {
  if (!touchesFrustum(box)) {
    return false;
  }
  let crossesNearPlane = reachInside(box, vec4f(0.0, 0.0, 1.0, -1.0)) > 0.0;
  if (crossesNearPlane) {
    return true;
  }
  var low = vec3f(1e30);
  var high = vec3f(-1e30);
  for (var corner = 0u; corner < 8u; corner++) {
    let side = vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u)) * 2.0 - 1.0;
    let clip = box.center + box.axes * side;
    low = min(low, clip.xyz / clip.w);
    high = max(high, clip.xyz / clip.w);
  }
  let corners = (vec4f(low.x, -high.y, high.x, -low.y) * 0.5 + 0.5) * view.size.xyxy;
  // It may lie between pixel centres. The margin is for the rasteriser's snapping.
  if (any(floor(corners.xy + 0.45) == floor(corners.zw + 0.55))) {
    return false;
  }
#if has(occluders)
  return !isOccluded(corners, high.z);
#else
  return true;
#endif
}

@compute @workgroup_size(64)
fn pickDrawables(@builtin(global_invocation_id) id: vec3u) {
  let index = id.y * THREADS_IN_ROW + id.x;
  if (!isCandidate(index)) {
    return;
  }
  let entry = orderEntries[index];
#if has(hidden)
  let wasHidden = culling.knowsHidden != 0u && hidden[entry.record] != 0u;
#if !has(occluders)
  if (wasHidden) {
    return;
  }
#endif
#endif
  let instance = instances[drawRecords[entry.record].instance];
  let box = clipBoxOf(entry.batch, instance);
  var isPicked = isVisible(box);
#if has(occluders)
  hidden[entry.record] = u32(!isPicked);
  isPicked &= wasHidden;
#endif
  if (!isPicked) {
    return;
  }
  let level = levelFor(entry.batch, linearPart(instance), box);
  if (!isSplat(entry.batch, level, box, culling.widestSplat)) {
    let word = level * culling.wordsInLevel + index / 32u;
    atomicOr(&picks[word], 1u << (index % 32u));
    atomicAdd(&picks[culling.words + (word >> culling.blockShift)], 1u);
  }
}
