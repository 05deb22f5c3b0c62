// The colour history has its surface's depth in alpha.
#include "weft/color.wgsl"
#include "weft/depth.wgsl"

// Values of alpha that no surface has.
const SKY = 1024.0;
const GAP = -1024.0;

// As a logarithm, a half float holds any scene's distances.
fn logDepth(distance: f32) -> f32 {
  return log2(max(abs(distance), 1e-12));
}

fn historyTexel(color: vec3f, depth: f32) -> vec4f {
  let mark = select(logDepth(linearizeDepth(depth)), SKY, depth == 0.0);
  return vec4f(finiteColor(vec4f(color, 1.0)).rgb, mark);
}
