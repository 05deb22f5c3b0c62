// Finds a surface in the last frame's reduced signal. The pass sets the uniform with
// previousDepthPlane(), from <weft/pipeline/screen_space.hpp>. Unless it samples `motionVector`,
// only the camera is taken to move.
#include "weft/reduced.wgsl"
#include "weft/velocity.wgsl"

var motionVector: texture_2d<f32>;
// From a world position to its linear depth for the last frame's camera.
var<uniform> previousDepthPlane: vec4f;

struct Reprojection {
  // For bilinearTap.
  pixel: vec2f,
  distance: f32,
  tolerance: f32,
}

// `position` and `normal` are in view space.
fn reproject(grid: ReducedGrid, pixel: vec2i, position: vec3f, normal: vec3f) -> Reprojection {
  let point = vec4f(directionToWorld(position) + view.eye, 1.0);
#if has(motionVector)
  let velocity = textureLoad(motionVector, pixel, 0).xy;
#else
  let velocity = velocityFrom(projectPreviously(point).xy, vec2u(pixel));
#endif
  let moved = velocity * vec2f(0.5, -0.5) * view.size;
  let distance = dot(previousDepthPlane, point);
  // Seen edge on, a surface's depth differs more between neighbouring texels.
  let slope = 1.0 / max(dot(normal, towardsEye(position)), 0.05);
  return Reprojection(vec2f(pixel) - moved, distance, 4.0 * slope * toleranceAt(grid, distance));
}

// Whether a texel of history showed that surface. A surface that itself moves quickly in depth
// fails the test too, and so starts afresh.
fn showedSurface(before: Reprojection, distance: f32) -> bool {
  let wasInView = all(before.pixel > vec2f(-1.0)) && all(before.pixel < view.size);
  return wasInView && abs(distance - before.distance) < before.tolerance;
}
