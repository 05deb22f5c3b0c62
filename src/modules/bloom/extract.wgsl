// Averages the bright part of the picture over each cell of the finest level.
#include "weft/glow.wgsl"
#include "weft/pixel_pass.wgsl"
#include "weft/samplers.wgsl"

var source: texture_2d<f32>;
var shown: texture_2d<f32>;
var<uniform> exposure: f32;
var<uniform> shape: GlowShape;
// Of a cell, in pixels.
var<uniform> footprint: vec2f;

fn lightAt(uv: vec2f) -> vec4f {
  let color = finiteColor(textureSampleLevel(source, linearClamp, uv, 0.0));
#if has(shown)
  // Emission is recorded before fog and blended surfaces hide it.
  return min(color, finiteColor(textureSampleLevel(shown, linearClamp, uv, 0.0)));
#else
  return color;
#endif
}

// One tap reads a block of 2x2 pixels, and counts by how much of the block lies in the cell. Every
// pixel then has the same weight in the level, whether or not the sizes divide.
fn shadePixel(cell: vec2u) -> vec4f {
  let toUv = 2.0 / vec2f(textureDimensions(source));
  let start = vec2f(cell) * footprint / 2.0;
  let end = start + footprint / 2.0;
  var sum = vec3f(0.0);
  var block = floor(start);
  loop {
    let overlap = min(block + 1.0, end) - max(block, start);
    let color = lightAt((block + 0.5) * toUv);
    sum += overlap.x * overlap.y * brightPart(color.rgb * exposure, shape);
    continuing {
      block = select(vec2f(floor(start.x), block.y + 1.0), block + vec2f(1.0, 0.0),
                     block.x + 1.0 < end.x);
      break if block.y >= end.y;
    }
  }
  return vec4f(sum * 4.0 / (footprint.x * footprint.y), 1.0);
}
