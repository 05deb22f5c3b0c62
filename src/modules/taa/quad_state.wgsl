// What a quad remembers beside its colours, in one word.
#include "weft/math.wgsl"

struct QuadState {
  // Of the nearest surface, as the depth buffer stores it. 17 bits, rounded away from the camera.
  depth: f32,
  // How much of the neighbourhood that surface filled: 0 for a wire or a rim, which jitter alone
  // can hide, 1 for one side, or WHOLE. 2 bits.
  breadth: u32,
  // The strongest ridge that it has lately seen. 7 bits, in thirds of a stop.
  ridge: f32,
  // How many frames its colours stand for. 6 bits.
  frames: f32,
}

const WHOLE = 2u;
const RIDGE_STEP = 0.7937;

fn packState(state: QuadState) -> u32 {
  let ridge = clamp(3.0 * log2(max(state.ridge, 1e-9)) + 75.5, 0.0, 127.0);
  let counts = vec2u(floorToInt2(vec2f(ridge, state.frames + 0.5)));
  let depth = bitcast<u32>(state.depth) >> 13u;
  return (depth << 15u) | (state.breadth << 13u) | (counts.x << 6u) | counts.y;
}

fn unpackState(word: u32) -> QuadState {
  let ridge = (word >> 6u) & 127u;
  return QuadState(
    bitcast<f32>((word >> 15u) << 13u),
    (word >> 13u) & 3u,
    select(exp2(f32(ridge) / 3.0 - 25.0), 0.0, ridge == 0u),
    f32(word & 63u));
}
