// The default vertex stage of an effect: one triangle that covers the target.

struct EffectVertexOutput {
  @builtin(position) position: vec4f,
  // From the bottom left.
  @location(0) uv: vec2f,
}

@vertex
fn effectFullscreenVertex(@builtin(vertex_index) index: u32) -> EffectVertexOutput {
  let uv = vec2f(f32((index << 1u) & 2u), f32(index & 2u));
  return EffectVertexOutput(vec4f(uv * 2.0 - 1.0, 0.0, 1.0), uv);
}
