// Reads the histogram, and moves the exposure towards the one that makes its key middle grey.
#include "weft/histogram.wgsl"
#include "weft/view.wgsl"

const MIDDLE_GREY = 0.18;
// The share of the lit pixels that is left out at each end.
const OUTLIERS = 0.02;
// Time constants in seconds: eyes adapt to light sooner than to dark.
const FALLING = 0.25;
const RISING = 1.0;

struct Adaptation {
  minStops: f32,
  maxStops: f32,
  compensation: f32,
  seconds: f32,
  // By how much the same light now reads brighter.
  convertedStops: f32,
  hasPast: u32,
}

struct State {
  // What other passes read as `exposure`.
  scale: f32,
  // Relative to radiance, so it outlasts a change of pre-exposure.
  stops: f32,
  hasReading: u32,
}

var<storage> histogram: array<u32, BINS>;
var<uniform> adaptation: Adaptation;
var<storage, read_write> state: State;

// The mean of the lit pixels' stops, whose weights come to `lit`.
fn keyStops(lit: f32) -> f32 {
  var brighter = 0.0;
  var highlights = 0.0;
  var sum = vec2f(0.0);
  for (var bin = BINS - 1u; bin > 0u; bin--) {
    let stops = stopsOfBin(f32(bin));
    let weight = f32(histogram[bin]);
    if (brighter <= OUTLIERS * lit) {
      // Interpolated, so that it too moves smoothly.
      highlights = stops - STOPS_PER_BIN * (OUTLIERS * lit - brighter) / max(weight, 1.0);
    }
    let kept = min(brighter + weight, (1.0 - OUTLIERS) * lit) - max(brighter, OUTLIERS * lit);
    // What lies far below the highlights is as good as black, and must not burn them out.
    let visible = 1.0 - smoothstep(5.0, 9.0, highlights - stops);
    sum += max(kept, 0.0) * visible * vec2f(stops, 1.0);
    brighter += weight;
  }
  return sum.x / sum.y;
}

@compute @workgroup_size(1)
fn adapt() {
  var lit = 0u;
  for (var bin = 1u; bin < BINS; bin++) {
    lit += histogram[bin];
  }
  if (adaptation.hasPast == 0u) {
    state = State();
  }
  state.stops -= adaptation.convertedStops;
  let unit = log2(view.preExposure);
  // A wholly transparent picture says nothing, and the exposure holds.
  if (lit + histogram[0] > 0u) {
    var goal = adaptation.maxStops;
    if (lit > 0u) {
      goal = clamp(log2(MIDDLE_GREY) - keyStops(f32(lit)) + unit, adaptation.minStops, goal);
    }
    let lag = exp(-adaptation.seconds / select(RISING, FALLING, goal < state.stops));
    state.stops = mix(goal, state.stops, lag * f32(state.hasReading));
    state.hasReading = 1u;
  }
  state.scale = exp2(min(state.stops + adaptation.compensation - unit, 100.0));
}
