#include "weft/material_table.wgsl"
#include "weft/pixel_pass.wgsl"
#include "weft/scene.wgsl"
#include "weft/visibility.wgsl"

fn shadePixel(pixel: vec2u) -> vec4f {
  let record = visibleAt(pixel).record;
  if (record == NO_RECORD) {
    return vec4f(0.0);
  }
  let profile = materials[drawRecords[record].material].factors.subsurface;
  return finiteColor(vec4f(profile.rgb, saturate(profile.a)));
}
