// One triangle that covers the target: draw three vertices.

struct FullscreenVertex {
  @builtin(position) position: vec4f,
  // From the top left, like a texture's.
  @location(0) uv: vec2f,
}

@vertex
fn fullscreenVertex(@builtin(vertex_index) index: u32) -> FullscreenVertex {
  let uv = vec2f(f32(index & 2u), f32((index << 1u) & 2u));
  return FullscreenVertex(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}
