// Positions and normals from the depth buffer alone, for screen-space effects.
#include "weft/depth.wgsl"
#include "weft/math.wgsl"
#include "weft/samplers.wgsl"

// Stands for the distance of the sky, and is small enough to compute with.
const SKY_DISTANCE = 1e15;

fn clampToView(pixel: vec2i) -> vec2i {
  return clamp(pixel, vec2i(0), vec2i(view.size) - 1);
}

// In view space, for a position in pixels and the depth that is stored there.
fn viewPositionOfDepth(position: vec2f, stored: f32) -> vec3f {
  return viewPositionAt(position, select(linearizeDepth(stored), SKY_DISTANCE, stored == 0.0));
}

// In view space, for a pixel's centre. One outside the picture gives the nearest one inside.
fn sampleViewPosition(depth: texture_depth_2d, center: vec2f) -> vec3f {
  let inside = clamp(center, vec2f(0.5), view.size - 0.5);
  let stored = textureSampleLevel(depth, nearestClamp, inside * (1.0 / view.size), 0);
  return viewPositionOfDepth(inside, stored);
}

fn loadViewPosition(depth: texture_depth_2d, pixel: vec2i) -> vec3f {
  return sampleViewPosition(depth, vec2f(pixel) + 0.5);
}

fn isSky(inView: vec3f) -> bool {
  return inView.z < -0.5 * SKY_DISTANCE;
}

// The way along the surface to the next pixel. It is taken on the side where depth changes less,
// so that it never spans a silhouette.
fn surfaceStep(depth: texture_depth_2d, pixel: vec2i, center: vec3f, step: vec2i) -> vec3f {
  let ahead = loadViewPosition(depth, pixel + step) - center;
  let behind = center - loadViewPosition(depth, pixel - step);
  let isFirst = dot(pixel, step) == 0;
  let isLast = dot(pixel + 1 - vec2i(view.size), step) == 0;
  let nearer = select(behind, ahead, isFirst || (!isLast && abs(ahead.z) < abs(behind.z)));
  // A picture one pixel wide has no slope, and then faces the camera.
  return select(nearer, vec3f(vec2f(step) * vec2f(1.0, -1.0), 0.0), isFirst && isLast);
}

// The triangle's own normal in view space, for four taps. `center` is the pixel's view position.
fn normalFromDepth(depth: texture_depth_2d, pixel: vec2i, center: vec3f) -> vec3f {
  let right = safeNormalize(surfaceStep(depth, pixel, center, vec2i(1, 0)));
  let down = safeNormalize(surfaceStep(depth, pixel, center, vec2i(0, 1)));
  return normalize(cross(down, right) + vec3f(0.0, 0.0, 1e-9));
}
