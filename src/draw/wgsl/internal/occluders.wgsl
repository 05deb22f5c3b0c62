// The farthest depth in each square of 8, 16, ... 256 pixels, as one buffer with the coarsest
// first. It holds the depth's bits inverted, so that a cleared cell yields to any atomicMax.
#include "weft/view.wgsl"

const FINEST_SHIFT = 3u;
const COARSEST_LEVEL = 5u;

fn occluderIndex(cell: vec2u, level: u32) -> u32 {
  let coarsest = (vec2u(view.size) + 255u) >> vec2u(8u);
  let halvings = COARSEST_LEVEL - level;
  // 1 + 4 + 16 + ... cells lie before this level, for each of the coarsest.
  let before = 0x555u & ((1u << (2u * halvings)) - 1u);
  return before * coarsest.x * coarsest.y + cell.y * (coarsest.x << halvings) + cell.x;
}
