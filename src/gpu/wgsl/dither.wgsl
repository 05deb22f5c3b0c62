#include "weft/noise.wgsl"

// Rounds to one of the two nearest multiples of 1 / steps, so that an area keeps its average.
fn dither(stored: vec3f, pixel: vec2u, steps: f32) -> vec3f {
  // The noise stops short of half a step by the error of the half floats that a colour has passed
  // through, which grows with it. A colour that the target can hold therefore stays flat.
  let noise = (gradientNoise(pixel, 0u) - 0.5) * max(0.98 - 0.72 * stored, vec3f(0.52));
  return floor(stored * steps + 0.5 + noise) * (1.0 / steps);
}
