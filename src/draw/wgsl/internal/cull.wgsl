// Picks the drawables that can be seen, and a detail level for each.
#include "weft/internal/culling.wgsl"
#include "weft/internal/occluders.wgsl"
#include "weft/scene.wgsl"

// In the mesh's space.
struct Box {
  center: vec3f,
  halfExtent: vec3f,
}

// A box in clip space: its centre, and the steps from there to its faces.
struct ClipBox {
  center: vec4f,
  axes: mat3x4f,
}

var<storage> batchBoxes: array<Box>;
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

// How far the box reaches inside a plane through clip space's origin.
fn reachInside(box: ClipBox, plane: vec4f) -> f32 {
  return dot(plane, box.center) + dot(abs(plane * box.axes), vec3f(1.0));
}

fn touchesFrustum(box: ClipBox) -> bool {
  let sides = min(
    min(reachInside(box, vec4f(1.0, 0.0, 0.0, 1.0)), reachInside(box, vec4f(-1.0, 0.0, 0.0, 1.0))),
    min(reachInside(box, vec4f(0.0, 1.0, 0.0, 1.0)), reachInside(box, vec4f(0.0, -1.0, 0.0, 1.0))));
  let ends =
    min(reachInside(box, vec4f(0.0, 0.0, 1.0, 0.0)), reachInside(box, vec4f(0.0, 0.0, -1.0, 1.0)));
  return !(min(sides, ends) < 0.0);
}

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

// As InstanceRecord::largestScale.
fn largestScale(linear: mat3x3f) -> f32 {
  let squared = transpose(linear) * linear;
  return sqrt(maxOf(abs(squared[0]) + abs(squared[1]) + abs(squared[2])));
}

fn levelFor(batch: u32, linear: mat3x3f, box: ClipBox) -> u32 {
  let nearestW = -reachInside(box, vec4f(0.0, 0.0, 0.0, -1.0));
  let allowed = min(culling.allowedError * nearestW / max(largestScale(linear), 1e-30), 1e38);
  var level = 0u;
  while (level + 1u < MAX_LEVELS && batchDetails[batch].errors[level + 1u] < allowed) {
    level++;
  }
  return level;
}

@compute @workgroup_size(64)
fn pickDrawables(@builtin(global_invocation_id) id: vec3u) {
  let index = id.y * THREADS_IN_ROW + id.x;
  if (index >= culling.entries || orderEntries[index].record == VACANT || orderEntries[index].record == culling.omitted) {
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
  let linear = linearPart(instance);
  let inMesh = batchBoxes[entry.batch];
  let half = inMesh.halfExtent;
  let box = ClipBox(
    view.clipFromWorld * vec4f(toWorld(instance, inMesh.center), 1.0),
    mat3x4f(view.clipFromWorld[0], view.clipFromWorld[1], view.clipFromWorld[2]) *
      mat3x3f(linear[0] * half.x, linear[1] * half.y, linear[2] * half.z));
  var isPicked = isVisible(box);
#if has(occluders)
  hidden[entry.record] = u32(!isPicked);
  isPicked &= wasHidden;
#endif
  if (isPicked) {
    let word = levelFor(entry.batch, linear, box) * culling.wordsInLevel + index / 32u;
    atomicOr(&picks[word], 1u << (index % 32u));
    atomicAdd(&picks[culling.words + (word >> culling.blockShift)], 1u);
  }
}
