// The entry points for shadeSurfaces(). The file that includes this one defines
// `fn shadeSurface(fragment: Fragment) -> Outputs`.
#include "weft/material.wgsl"

struct Outputs {
  $OUTPUT_MEMBERS
}

#if FROM_VISIBILITY
#include "weft/internal/tiles.wgsl"
#include "weft/resolve.wgsl"

$OUTPUT_TEXTURES
var<storage> tileLists: array<u32>;
var<uniform> shadedBin: u32;

@compute @workgroup_size(8, 8)
fn shadeTile(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
#if has(tileLists)
  let entry = tileLists[2u * shadedBin] + group.z * TILES_PER_LAYER + group.y;
  if (entry >= tileLists[2u * shadedBin + 1u]) {
    return;
  }
  let pixel = unpackTile(tileLists[entry]) * TILE_SIDE + vec2u(group.x & 1u, group.x >> 1u) * 8u + thread.xy;
#else
  let pixel = group.xy * 8u + thread.xy;
#endif
  if (any(pixel >= vec2u(view.size))) {
    return;
  }
  let seen = visibleAt(pixel);
  var outputs: Outputs;
  if (seen.record != NO_RECORD) {
#if has(tileLists)
    if (drawRecords[seen.record].bin != shadedBin) {
      return;
    }
#endif
    outputs = shadeSurface(resolveFragment(pixel, seen));
  }
  $OUTPUT_STORES
}
#else
#include "weft/forward.wgsl"

@fragment
fn shadeFragment(in: Varyings, @builtin(front_facing) isFront: bool) -> Outputs {
  return shadeSurface(rasterFragment(in, isFront));
}
#endif
