#include "weft/forward.wgsl"
#include "weft/visibility.wgsl"

@fragment
fn writeVisibility(
  in: Varyings,
#if TRIANGLES && !CORNER_INDICES
  @builtin(primitive_index) primitive: u32,
#endif
) -> @location(0) vec2u {
  discardUncovered(in);
#if CORNER_INDICES
  return packVisible(Visible(in.recordAndTriangle.x, in.recordAndTriangle.y));
#elif TRIANGLES
  return packVisible(Visible(in.recordAndTriangle.x, in.recordAndTriangle.y + primitive));
#else
  return packVisible(Visible(in.record, 0u));
#endif
}
