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
var<uniform> guestBin: u32;

// A workgroup shades a block of pixels at once, and walks over its part of the picture. Long rows
// let a CPU fetch their texels ahead.
#if WALKS && !has(tileLists)
const GROUP_PIXELS = vec2u(128u, 2u);
#else
const GROUP_PIXELS = vec2u(TILE_SIDE, ROWS_PER_GROUP);
#endif
#if WALKS
const STEP_PIXELS = vec2u(4u, 2u);
#else
const STEP_PIXELS = GROUP_PIXELS;
#endif
const GROUP_STEPS = GROUP_PIXELS / STEP_PIXELS;

#if WALKS
// What a thread has fetched for its last pixel, which mostly serves the next.
var<private> heldVisible = Visible(NO_RECORD, 0u);
var<private> heldRecord: ResolvedRecord;
var<private> heldTriangle: ResolvedTriangle;

fn visibleFragmentAt(pixel: vec2u, seen: Visible) -> Fragment {
  if (seen.record != heldVisible.record) {
    heldRecord = resolveRecord(seen.record);
    heldMaterial = materials[heldRecord.record.material];
  }
  if (seen.record != heldVisible.record || seen.triangle != heldVisible.triangle) {
    heldTriangle = resolveTriangle(heldRecord, seen.triangle);
  }
  heldVisible = seen;
  return fragmentInTriangle(pixel, seen.record, heldRecord, heldTriangle);
}
#else
fn visibleFragmentAt(pixel: vec2u, seen: Visible) -> Fragment {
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
    let bin = drawRecords[seen.record].bin;
#if has(guestBin)
    isGuestPixel = bin == guestBin;
#endif
    if (bin != shadedBin && !isGuestPixel) {
      return;
    }
#endif
    outputs = shadeSurface(visibleFragmentAt(pixel, seen));
  }
  $OUTPUT_STORES
}

@compute @workgroup_size(STEP_PIXELS.x * STEP_PIXELS.y)
fn shadePart(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
#if has(tileLists)
  let entry = tileLists[2u * shadedBin] + group.z * TILES_PER_LAYER + group.y;
  if (entry >= tileLists[2u * shadedBin + 1u]) {
    return;
  }
  let corner = unpackTile(tileLists[entry]) * TILE_SIDE + vec2u(0u, ROWS_PER_GROUP * group.x);
#else
  let corner = group.xy * GROUP_PIXELS;
#endif
  // Successive threads fill two rows together, so that any run of them lies close.
  let inBlock = vec2u(thread.x / 2u % 16u, thread.x % 2u + thread.x / 32u * 2u);
#if WALKS
  var step = 0u;
  loop {
    let block = corner + STEP_PIXELS * vec2u(step % GROUP_STEPS.x, step / GROUP_STEPS.x);
    shadedTile = block / TILE_SIDE;
    shadeVisible(block + inBlock);
    continuing {
      step++;
      break if step == GROUP_STEPS.x * GROUP_STEPS.y;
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
