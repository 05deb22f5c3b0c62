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

@compute @workgroup_size(64)
fn shadeTile(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
#if has(tileLists)
  let entry = tileLists[2u * shadedBin] + group.z * TILES_PER_LAYER + group.y;
  if (entry >= tileLists[2u * shadedBin + 1u]) {
    return;
  }
  let corner = unpackTile(tileLists[entry]) * TILE_SIDE + vec2u(0u, ROWS_PER_GROUP * group.x);
#else
  let corner = group.xy * vec2u(TILE_SIDE, ROWS_PER_GROUP);
#endif
  shadedTile = corner / TILE_SIDE;
  // Successive threads fill two rows together, so that any run of them lies close.
  let pixel = corner + vec2u(thread.x / 2u % 16u, thread.x % 2u + thread.x / 32u * 2u);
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
