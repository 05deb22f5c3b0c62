// Adds a level to the sum of the coarser ones, and smooths both.
#include "weft/pixel_pass.wgsl"
#include "weft/samplers.wgsl"

var own: texture_2d<f32>;
var wider: texture_2d<f32>;
var<uniform> weights: vec2f;
// The size in UV of a cell of the level that is being made.
var<uniform> cell: vec2f;

// A tent, from four bilinear taps that lie `reach` from `uv` along each axis.
fn tent(level: texture_2d<f32>, uv: vec2f, reach: vec2f) -> vec4f {
  let flipped = vec2f(reach.x, -reach.y);
  return 0.25 * (textureSampleLevel(level, linearClamp, uv - reach, 0.0)
               + textureSampleLevel(level, linearClamp, uv + flipped, 0.0)
               + textureSampleLevel(level, linearClamp, uv - flipped, 0.0)
               + textureSampleLevel(level, linearClamp, uv + reach, 0.0));
}

fn shadePixel(index: vec2u) -> vec4f {
  let uv = (vec2f(index) + 0.5) * cell;
  return weights.x * tent(own, uv, 0.5 * cell) + weights.y * tent(wider, uv, cell);
}
