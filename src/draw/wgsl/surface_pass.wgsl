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

// A workgroup shades a block of pixels at once, and walks over its part of the picture. Long rows
// let a CPU fetch their texels ahead.
#if WALKS && !has(tileLists)
const PART = vec2u(128u, 2u);
#else
const PART = vec2u(TILE_SIDE, ROWS_PER_GROUP);
#endif
#if WALKS
const BLOCK = vec2u(4u, 2u);
#else
const BLOCK = PART;
#endif
const BLOCKS = PART / BLOCK;

#if WALKS
// What a thread has fetched for its last pixel, which mostly serves the next.
var<private> held = Visible(NO_RECORD, 0u);
var<private> heldPlacement: Placement;
var<private> heldTriangle: Triangle;

fn fragmentAt(pixel: vec2u, seen: Visible) -> Fragment {
  if (seen.record != held.record) {
    heldPlacement = placementOf(seen.record);
    heldMaterial = materials[heldPlacement.record.material];
  }
  if (seen.record != held.record || seen.triangle != held.triangle) {
    heldTriangle = triangleOf(heldPlacement, seen.triangle);
  }
  held = seen;
  return fragmentOf(pixel, seen.record, heldPlacement, heldTriangle);
}
#else
fn fragmentAt(pixel: vec2u, seen: Visible) -> Fragment {
  return resolveFragment(pixel, seen);
}
#endif

fn shadeVisible(pixel: vec2u) {
  if (any(pixel >= vec2u(view.size))) {
    return;
  }
  let seen = visibleAt(pixel);
  var outputs: Outputs;
  if (seen.record != NO_RECORD) {
#if has(shadedBin)
    if (drawRecords[seen.record].bin != shadedBin) {
      return;
    }
#endif
    outputs = shadeSurface(fragmentAt(pixel, seen));
  }
  $OUTPUT_STORES
}

@compute @workgroup_size(BLOCK.x * BLOCK.y)
fn shadePart(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
#if has(tileLists)
  let entry = tileLists[2u * shadedBin] + group.z * TILES_PER_LAYER + group.y;
  if (entry >= tileLists[2u * shadedBin + 1u]) {
    return;
  }
  let corner = unpackTile(tileLists[entry]) * TILE_SIDE + vec2u(0u, ROWS_PER_GROUP * group.x);
#else
  let corner = group.xy * PART;
#endif
  // Successive threads fill two rows together, so that any run of them lies close.
  let inBlock = vec2u(thread.x / 2u % 16u, thread.x % 2u + thread.x / 32u * 2u);
#if WALKS
  var step = 0u;
  loop {
    let block = corner + BLOCK * vec2u(step % BLOCKS.x, step / BLOCKS.x);
    shadedTile = block / TILE_SIDE;
    shadeVisible(block + inBlock);
    continuing {
      step++;
      break if step == BLOCKS.x * BLOCKS.y;
    }
  }
#else
  shadedTile = corner / TILE_SIDE;
  shadeVisible(corner + inBlock);
#endif
}
#else
#include "weft/forward.wgsl"

@fragment
fn shadeFragment(in: Varyings, @builtin(front_facing) isFront: bool) -> Outputs {
  return shadeSurface(rasterFragment(in, isFront));
}
#endif
