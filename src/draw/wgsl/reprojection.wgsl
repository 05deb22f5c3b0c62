// Finds a surface in the last frame's reduced signal. The pass sets the uniform with
// previousDepthPlane(), from <weft/pipeline/screen_space.hpp>. Unless it samples a stored
// velocity, only the camera is taken to move. If it samples `reactiveMask`, that rejects history: by
// its colour channel where REPROJECTS_COLOR is defined, and otherwise by that for occlusion.
#include "weft/reduced.wgsl"
#include "weft/stored_velocity.wgsl"

var reactiveMask: texture_2d<f32>;
// From a world position to its linear depth for the last frame's camera.
var<uniform> previousDepthPlane: vec4f;

struct Reprojection {
  // For bilinearTap or gatherGuided.
  pixel: vec2f,
  distance: f32,
  // 0 if no texel of history will do.
  tolerance: f32,
}

fn isRejected(pixel: vec2i) -> bool {
#if has(reactiveMask)
  let uv = (vec2f(pixel) + 0.5) / view.size;
  let shares = textureSampleLevel(reactiveMask, nearestClamp, uv, 0.0);
#if REPROJECTS_COLOR
  return shares.r > 0.5;
#else
  return shares.g > 0.5;
#endif
#else
  return false;
#endif
}

// `position` and `normal` are in view space.
fn reproject(grid: ReducedGrid, pixel: vec2i, position: vec3f, normal: vec3f) -> Reprojection {
  let point = vec4f(directionToWorld(position) + view.eye, 1.0);
  let atRest = velocityFrom(projectPreviously(point).xy, vec2u(pixel));
  let velocity = storedVelocityOr(atRest, vec2f(pixel) + 0.5);
  let before = vec2f(pixel) - velocity * vec2f(0.5, -0.5) * view.size;
  let distance = dot(previousDepthPlane, point);
  // Seen edge on, a surface's depth differs more between neighbouring texels.
  let slope = 1.0 / max(dot(normal, towardsEye(position)), 0.05);
  let isKnown = all(before > vec2f(-1.0)) && all(before < view.size) && !isRejected(pixel);
  let tolerance = 4.0 * slope * toleranceAt(grid, distance);
  let shifted = before + grid.shift - shiftInFrame(view.frame - 1u, grid.pixelsPerTexel);
  return Reprojection(shifted, distance, select(0.0, tolerance, isKnown));
}

// Whether a texel of history showed that surface. A surface that itself moves quickly in depth
// fails the test too, and so starts afresh.
fn showedSurface(before: Reprojection, distance: f32) -> bool {
  return abs(distance - before.distance) < before.tolerance;
}
