// A drawable's box as a camera sees it, and what follows from that.
#include "weft/internal/culling.wgsl"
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

fn clipBoxOf(batch: u32, instance: Instance) -> ClipBox {
  let linear = linearPart(instance);
  let inMesh = batchBoxes[batch];
  let half = inMesh.halfExtent;
  return ClipBox(
    view.clipFromWorld * vec4f(toWorld(instance, inMesh.center), 1.0),
    mat3x4f(view.clipFromWorld[0], view.clipFromWorld[1], view.clipFromWorld[2]) *
      mat3x3f(linear[0] * half.x, linear[1] * half.y, linear[2] * half.z));
}

// Whether splat_depth.wgsl can draw it, if its box may be so many texels across. The camera is
// orthographic.
fn isSplat(batch: u32, level: u32, box: ClipBox, widest: f32) -> bool {
  let across = (abs(box.axes[0].xy) + abs(box.axes[1].xy) + abs(box.axes[2].xy)) * view.size;
  return batchDetails[batch].splatTriangles[level] != 0u && max(across.x, across.y) <= widest;
}
