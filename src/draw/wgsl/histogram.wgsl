// The scale of `exposureHistogram`. Bin 0 counts black, and the others span all that a half float
// can hold. "Stops" are log2 of a luminance in `sceneColor`.

const BINS = 64u;
const DARKEST_STOPS = -24.0;
const STOPS_PER_BIN = 40.0 / 62.0;

fn stopsOfBin(bin: f32) -> f32 {
  return DARKEST_STOPS + (bin - 1.0) * STOPS_PER_BIN;
}

fn binOfStops(stops: f32) -> f32 {
  return clamp(1.0 + (stops - DARKEST_STOPS) / STOPS_PER_BIN, 1.0, f32(BINS - 1u));
}
