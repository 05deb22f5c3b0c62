// From the depth buffer back to space, under either projection. Depth is reversed: 1 at the near
// plane, and 0 at the far one and where nothing was drawn.
#include "weft/view.wgsl"

// Metres along the view axis.
fn linearizeDepth(depth: f32) -> f32 {
  let curve = view.depthCurve;
  return (curve.x * depth + curve.y) / max(curve.z * depth + curve.w, 1e-30);
}

fn distanceAlongView(position: vec3f) -> f32 {
  return dot(view.eye - position, cameraBackward());
}

// `position` is in pixels, and `distance` is linear depth.
fn viewPositionAt(position: vec2f, distance: f32) -> vec3f {
  let spread = select(distance, 1.0, view.orthographic != 0u);
  return vec3f((ndcOf(position) * view.unprojection.xy + view.unprojection.zw) * spread, -distance);
}

fn worldPositionAt(position: vec2f, distance: f32) -> vec3f {
  return directionToWorld(viewPositionAt(position, distance)) + view.eye;
}

// The world direction in which a position on screen looks.
fn rayDirectionAt(position: vec2f) -> vec3f {
  return -directionToEye(worldPositionAt(position, 1.0));
}
