// The least that an effect needs: weft effect gradient.wgsl
var<uniform> time: f32;

@fragment
fn effectFragment(input: EffectVertexOutput) -> @location(0) vec4f {
  return vec4f(input.uv, 0.5 + 0.5 * sin(time), 1.0);
}
