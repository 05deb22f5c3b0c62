#include "weft/depth.wgsl"
#include "weft/forward.wgsl"

#if LINEAR_DEPTH
@fragment
fn drawLinearDepth(in: Varyings) -> @location(0) vec4f {
  discardUncovered(in);
  return vec4f(vec3f(linearizeDepth(in.clip.z)), 1.0);
}
#elif ALPHA_MASK
@fragment
fn drawCoverage(in: Varyings) {
  discardUncovered(in);
}
#endif
