// The visibility buffer: for each pixel, a draw record and one of its triangles. They share a word
// if the scene's counts allow it, and otherwise take one each. Zero stands for nothing.
#include "weft/view.wgsl"

const NO_RECORD = 0xffffffffu;

struct Visible {
  record: u32,
  triangle: u32,
}

var visibility: texture_2d<u32>;

// A one-word target drops the second, which then reads as zero.
fn packVisible(seen: Visible) -> vec2u {
  let record = seen.record + 1u;
  return vec2u((record << view.triangleBits) | seen.triangle, (record >> 1u) >> (31u - view.triangleBits));
}

fn visibleAt(pixel: vec2u) -> Visible {
  let words = textureLoad(visibility, pixel, 0).xy;
  let record = (words.x >> view.triangleBits) | ((words.y << 1u) << (31u - view.triangleBits));
  return Visible(record - 1u, words.x & ((1u << view.triangleBits) - 1u));
}
