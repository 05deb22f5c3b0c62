#include "weft/lighting.wgsl"
#include "weft/surface_pass.wgsl"

fn shadeSurface(fragment: Fragment) -> Outputs {
  return Outputs(shade(fragment, surfaceOf(fragment)));
}
