#include "part.wgsl"
#include "weft/samplers.wgsl"
const SIDE = 0x8u; /* a /* nested */ comment */
override scale: f32 = 1.0;
alias Color = vec3f;
struct Inner { @size(32) a: atomic<u32>, @align(16) b: mat3x2<f16> }
struct Params { color: Color, inner: Inner, list: array<vec2<i32>, SIDE>, rest: array<vec4h> }
@group(1) @binding($N) var<storage, read_write> params: Params;
var<uniform> amount: f32;
#if A && !ZERO || has(image)
var image: texture_2d<f32>;
#elif has(target)
var target: texture_storage_2d<$format(target), write>;
#else
var shadow: sampler_comparison;
#endif
fn helper(amount: f32) -> f32 {
  for (var<function> i = 0; i < 2; i++) { let image = i; } // é
  return amount + params.color.x;
}
@compute @workgroup_size(SIDE, 2) fn main() { _ = helper(amount); }
@fragment fn cut(@builtin(position) at: vec4f) { if (at.x > 0) { discard; } else { return; } }
