// What cull.wgsl and compact_draws.wgsl share. The first sets a bit for each entry that it picks,
// in the row of bits of the detail level to draw. After the rows come the counts of the bits in
// each block of words.

const THREADS_IN_ROW = 65536u;
const MAX_LEVELS = 12u;
const VACANT = 0xffffffffu;

struct Culling {
  entries: u32,
  draws: u32,
  wordsInLevel: u32,
  words: u32,
  blockShift: u32,
  knowsHidden: u32,
  // In metres, for each unit of clip-space w.
  allowedError: f32,
  // A draw record that is never picked.
  omitted: u32,
  // In texels; negative if nothing is splatted.
  widestSplat: f32,
}

// An opaque drawable. Those of one batch stand together.
struct Entry {
  record: u32,
  batch: u32,
}

struct Detail {
  errors: array<f32, MAX_LEVELS>,
  firstTriangles: array<u32, MAX_LEVELS>,
  // 0 for a level that only the rasteriser can draw.
  splatTriangles: array<u32, MAX_LEVELS>,
  isSolid: u32,
}

var<uniform> culling: Culling;
var<storage> orderEntries: array<Entry>;
var<storage> batchDetails: array<Detail>;

fn isCandidate(index: u32) -> bool {
  return index < culling.entries && orderEntries[index].record != VACANT && orderEntries[index].record != culling.omitted;
}
