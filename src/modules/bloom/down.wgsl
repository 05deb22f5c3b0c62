// Halves a level, with weights of 1, 3, 3, 1 along each axis.
#include "weft/pixel_pass.wgsl"
#include "weft/samplers.wgsl"

var finer: texture_2d<f32>;
// The size in UV of a cell of the level that is being made.
var<uniform> cell: vec2f;

// Four taps would do for an even size. Nine lie evenly over the finer level, so they also give all
// the texels of an odd one the same weight, and a moving light does not pulse.
fn shadePixel(index: vec2u) -> vec4f {
  var sum = vec4f(0.0);
  for (var tap = 0u; tap < 9u; tap++) {
    let place = vec2f(vec2u(tap % 3u, tap / 3u)) / 2.0;
    let weight = 0.5 - 0.5 * abs(place - 0.5);
    let uv = (vec2f(index) + place) * cell;
    sum += weight.x * weight.y * textureSampleLevel(finer, linearClamp, uv, 0.0);
  }
  return sum;
}
