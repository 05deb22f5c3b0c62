// Sorts tiles by the bins that they show: mark and count, place the lists, then fill them. A list's
// order varies from run to run, but no pixel depends on it.
#include "weft/internal/tiles.wgsl"
#include "weft/scene.wgsl"
#include "weft/visibility.wgsl"

struct TileGrid {
  count: vec2u,
  bins: u32,
  // Takes the pixels that show nothing.
  emptyBin: u32,
}

var<uniform> grid: TileGrid;
// Each bin's number of tiles, and then for each tile one bit for each bin.
var<storage, read_write> marks: array<atomic<u32>>;
var<storage> marked: array<u32>;
var<storage, read_write> lists: array<atomic<u32>>;
var<storage, read_write> dispatches: array<vec4u>;

fn wordsForEachTile() -> u32 {
  return (grid.bins + 31u) / 32u;
}

fn firstMarkOf(tile: vec2u) -> u32 {
  return grid.bins + (tile.y * grid.count.x + tile.x) * wordsForEachTile();
}

fn mark(tile: vec2u, bin: u32) {
  let bit = 1u << (bin % 32u);
  if ((atomicOr(&marks[firstMarkOf(tile) + bin / 32u], bit) & bit) == 0u) {
    atomicAdd(&marks[bin], 1u);
  }
}

// One thread takes one row of one tile, so no barrier is needed.
@compute @workgroup_size(8, 16)
fn markTiles(@builtin(global_invocation_id) id: vec3u) {
  let size = vec2u(view.size);
  if (id.x >= grid.count.x || id.y >= size.y) {
    return;
  }
  let tile = vec2u(id.x, id.y / TILE_SIDE);
  var lastRecord = NO_RECORD;
  var lastBin = NO_RECORD;
  for (var x = id.x * TILE_SIDE; x < min((id.x + 1u) * TILE_SIDE, size.x); x++) {
    let record = visibleAt(vec2u(x, id.y)).record;
    if (record != lastRecord && record != NO_RECORD) {
      lastRecord = record;
      let bin = drawRecords[record].bin;
      if (bin != lastBin) {
        lastBin = bin;
        mark(tile, bin);
      }
    }
  }
  if (lastBin == NO_RECORD && id.y % TILE_SIDE == 0u) {
    mark(tile, grid.emptyBin);
  }
}

@compute @workgroup_size(1)
fn placeLists() {
  var next = 2u * grid.bins;
  for (var bin = 0u; bin < grid.bins; bin++) {
    let count = marked[bin];
    atomicStore(&lists[2u * bin], next);
    atomicStore(&lists[2u * bin + 1u], next);
    dispatches[bin] = vec4u(4u, min(count, TILES_PER_LAYER), (count + TILES_PER_LAYER - 1u) / TILES_PER_LAYER, 0u);
    next += count;
  }
}

@compute @workgroup_size(64)
fn fillLists(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= grid.count)) {
    return;
  }
  for (var word = 0u; word < wordsForEachTile(); word++) {
    for (var bits = marked[firstMarkOf(id.xy) + word]; bits != 0u; bits &= bits - 1u) {
      let bin = 32u * word + firstTrailingBit(bits);
      atomicStore(&lists[atomicAdd(&lists[2u * bin + 1u], 1u)], packTile(id.xy));
    }
  }
}
