// Which point and spot lights can reach a cell of the view's frustum.
//
// The frustum is cut into bands three ways: columns, rows and depth slices. Each band has one bit
// for each light, and a cell's lights are the AND of its three bands. So memory grows with the sum
// of the three counts and not their product, and no cell has a cap. A band starts with a summary,
// with one bit for each of its words, so that a pixel skips the words that are empty.
//
// A sphere fills only about half of its bands' cells. So for the opaque surfaces, each tile where a
// column and a row cross also has a short list, which is tested against the surfaces' own bounds.

const BAND_PIXELS = 16u;
const SLICE_COUNT = 64u;
// The last slice is this many times as deep as the first.
const SLICE_GROWTH = 32.0;
// A list is its count, and then its lights' indices in pairs of 16 bits.
const LIST_WORDS = 16u;
// In place of the count, where the lights or their indices do not fit.
const NO_LIST = 31u;

struct LightClusters {
  columns: u32,
  rows: u32,
  summaryWords: u32,
  // For a band, with its summary.
  bandWords: u32,
  // The slices divide this run of depth. The first and last reach on without end.
  nearest: f32,
  depthRange: f32,
}

var<uniform> lightClusters: LightClusters;

fn sliceAt(depth: f32) -> u32 {
  let along = saturate((depth - lightClusters.nearest) / lightClusters.depthRange);
  let slice = log2(mix(1.0, SLICE_GROWTH, along)) * (f32(SLICE_COUNT) / log2(SLICE_GROWTH));
  return min(u32(slice), SLICE_COUNT - 1u);
}

// The first word of each of a cell's three bands.
fn bandsAt(pixel: vec2u, depth: f32) -> vec3u {
  let cell = vec3u(pixel / BAND_PIXELS, sliceAt(depth));
  let firstBands = vec3u(0u, lightClusters.columns, lightClusters.columns + lightClusters.rows);
  return (firstBands + cell) * lightClusters.bandWords;
}

fn listOf(tile: vec2u) -> u32 {
  return (tile.y * lightClusters.columns + tile.x) * LIST_WORDS;
}
