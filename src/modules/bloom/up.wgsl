// Smooths a level and up to three coarser ones, and adds them up.
#include "weft/pixel_pass.wgsl"
#include "weft/samplers.wgsl"

var own: texture_2d<f32>;
var second: texture_2d<f32>;
var third: texture_2d<f32>;
var fourth: texture_2d<f32>;
var<uniform> weights: vec4f;

// A bell's standard deviation in cells, and the pairs of cells that it spans along each axis.
#if FINE
const WIDTH = 0.62;
const PAIRS = 2;
#else
const WIDTH = 0.85;
const PAIRS = 3;
#endif

fn bell(offset: vec2f) -> vec2f {
  return exp(offset * offset * (-0.5 / (WIDTH * WIDTH)));
}

// A Gaussian, the only round filter that separates. One bilinear tap weighs 2x2 cells.
fn smoothed(level: texture_2d<f32>, uv: vec2f) -> vec4f {
  let size = vec2f(textureDimensions(level));
  let position = uv * size;
  let first = floor(position - 0.5) + (1.5 - f32(PAIRS));
  var sum = vec4f(0.0);
  for (var y = 0; y < PAIRS; y++) {
    for (var x = 0; x < PAIRS; x++) {
      let cell = first + 2.0 * vec2f(vec2i(x, y));
      let next = bell(cell + 1.0 - position);
      let both = bell(cell - position) + next;
      let tap = textureSampleLevel(level, linearClamp, (cell + next / both) * (1.0 / size), 0.0);
      sum += both.x * both.y * vec4f(tap.rgb, 1.0);
    }
  }
  return sum * (1.0 / sum.a);
}

fn shadePixel(cell: vec2u) -> vec4f {
  let uv = (vec2f(cell) + 0.5) / vec2f(textureDimensions(own));
  var sum = weights.x * smoothed(own, uv) + weights.y * smoothed(second, uv);
#if has(third)
  sum += weights.z * smoothed(third, uv);
#endif
#if has(fourth)
  sum += weights.w * smoothed(fourth, uv);
#endif
  return sum;
}
