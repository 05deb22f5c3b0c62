#include "weft/forward.wgsl"
#include "weft/visibility.wgsl"

@fragment
fn writeVisibility(
  in: Varyings,
#if TRIANGLES
  @builtin(primitive_index) triangle: u32,
#endif
) -> @location(0) vec2u {
  discardUncovered(in);
#if !TRIANGLES
  let triangle = 0u;
#endif
  return packVisible(Visible(in.record, triangle));
}
