#include "weft/forward.wgsl"
#include "weft/lighting.wgsl"

@fragment
fn drawLit(in: Varyings, @builtin(front_facing) isFront: bool) -> @location(0) vec4f {
  let fragment = rasterFragment(in, isFront);
  return shade(fragment, surfaceOf(fragment));
}
