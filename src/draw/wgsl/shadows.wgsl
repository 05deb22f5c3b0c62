// The share of each light that reaches a fragment. An index is into `lights`.
#include "weft/fragment.wgsl"

fn directionalShadow(index: u32, fragment: Fragment) -> f32 {
  return 1.0;
}

fn environmentSunShadow(fragment: Fragment) -> f32 {
  return 1.0;
}

fn localShadow(index: u32, fragment: Fragment) -> f32 {
  return 1.0;
}
