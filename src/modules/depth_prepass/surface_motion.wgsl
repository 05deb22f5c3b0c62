// How each visible point has moved in world space, where vertices move within their meshes.
#include "weft/surface_pass.wgsl"

fn shadeSurface(fragment: Fragment) -> Outputs {
  return Outputs(vec4f(fragment.motion, 0.0));
}
