// The view that is being drawn, which every pass has bound.
//
// "World" positions have the world's axes and are relative to the view's origin, so they keep
// their precision however far the scene is from (0, 0, 0).

struct View {
  // Jittered, with reversed Z.
  clipFromWorld: mat4x4f,
  viewFromWorld: mat4x4f,
  // The last frame's camera, unjittered, for this frame's world positions.
  previousClipFromWorld: mat4x4f,
  // Scale and offset from NDC to view-space x and y; see weft/depth.wgsl.
  unprojection: vec4f,
  depthCurve: vec4f,
  originHigh: vec3f,
  // Colour targets hold radiance times this power of two. It is 1 unless the scene needs more range.
  preExposure: f32,
  originLow: vec3f,
  // Below 1 when several samples make a pixel, so that textures stay sharp.
  gradientScale: f32,
  // Zero, except when a pass draws with another camera.
  eye: vec3f,
  orthographic: u32,
  // In pixels.
  size: vec2f,
  // What jitter adds to NDC.
  jitter: vec2f,
  time: f32,
  deltaTime: f32,
  // A seed that differs for each frame and sample.
  frame: u32,
  triangleBits: u32,
}

@group(1) var<uniform> view: View;

// `position` is in pixels from the top left, so a pixel's centre is its index + 0.5.
fn ndcOf(position: vec2f) -> vec2f {
  return position * (vec2f(2.0, -2.0) / view.size) + vec2f(-1.0, 1.0);
}

fn cameraBackward() -> vec3f {
  return vec3f(view.viewFromWorld[0].z, view.viewFromWorld[1].z, view.viewFromWorld[2].z);
}

fn directionToEye(position: vec3f) -> vec3f {
  return select(normalize(view.eye - position), cameraBackward(), view.orthographic != 0u);
}

fn directionToWorld(inView: vec3f) -> vec3f {
  return (vec4f(inView, 0.0) * view.viewFromWorld).xyz;
}
