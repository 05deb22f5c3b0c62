// From a pixel to where it was in the view's last frame. Velocity is current minus previous NDC,
// without jitter.
#include "weft/depth.wgsl"

// In `quadMotion`, for a surface that only the camera moves. No velocity is as large.
const NO_OWN_MOTION = 8.0;

// What a position in pixels shows, given its stored depth. The sky is a direction, with a w of 0,
// so only the camera's turning moves it. An orthographic camera has one direction for all pixels,
// and there the sky moves as a surface would.
fn pointOnScreen(position: vec2f, depth: f32) -> vec4f {
  let isSky = depth == 0.0;
  let point = worldPositionAt(position, select(linearizeDepth(depth), 1.0, isSky));
  return vec4f(point, f32(!isSky || view.orthographic != 0u));
}

fn pointAt(pixel: vec2u, depth: f32) -> vec4f {
  return pointOnScreen(vec2f(pixel) + 0.5, depth);
}

// NDC and depth under the last frame's camera.
fn projectPreviously(point: vec4f) -> vec3f {
  let clip = view.previousClipFromWorld * point;
  return clip.xyz / max(clip.w, 1e-9);
}

// What was behind the camera comes from far outside the picture.
fn velocityOnScreen(previousNdc: vec2f, position: vec2f) -> vec2f {
  return clamp(ndcOf(position) - view.jitter - previousNdc, vec2f(-4.0), vec2f(4.0));
}

fn velocityFrom(previousNdc: vec2f, pixel: vec2u) -> vec2f {
  return velocityOnScreen(previousNdc, vec2f(pixel) + 0.5);
}
