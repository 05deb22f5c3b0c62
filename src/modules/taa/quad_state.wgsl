// What a quad remembers beside its colours, in one word.
#include "weft/math.wgsl"

struct QuadState {
  // Of the nearest surface, as the depth buffer stores it. 16 bits, rounded away from the camera.
  depth: f32,
  // How much of the neighbourhood that surface filled: 0 for a wire or a rim, which jitter alone
  // can hide, 1 for one side, or WHOLE. 2 bits.
  breadth: u32,
  // The strongest ridge that it has lately seen, and its age. 5 bits, in stops, and 3.
  ridge: f32,
  ridgeAge: u32,
  // How many frames its colours stand for, or 0 if the light on it has just changed. 6 bits.
  frames: f32,
}

const WHOLE = 2u;
const FRAMES_MASK = 63u;

fn packState(state: QuadState) -> u32 {
  // Rounded up to a power of two, from 2^-15.
  let ridge = clamp((bitcast<u32>(abs(state.ridge)) + 0x7fffffu) >> 23u, 111u, 142u) - 111u;
  let depth = bitcast<u32>(state.depth) >> 14u;
  let frames = u32(floorToInt(state.frames + 0.5));
  return (depth << 16u) | (state.breadth << 14u) | (ridge << 9u) | (state.ridgeAge << 6u) | frames;
}

fn unpackState(word: u32) -> QuadState {
  let ridge = (word >> 9u) & 31u;
  return QuadState(
    bitcast<f32>((word >> 16u) << 14u),
    (word >> 14u) & 3u,
    select(bitcast<f32>((ridge + 111u) << 23u), 0.0, ridge == 0u),
    (word >> 6u) & 7u,
    f32(word & FRAMES_MASK));
}
