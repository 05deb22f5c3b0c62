#include "weft/pixel_pass.wgsl"

var sceneColor: texture_2d<f32>;
var linearDepth: texture_2d<f32>;
// The share of its depth by which a pixel must stand out.
var<uniform> threshold: f32;

const WIDTH = 2;

// Unlike depth, this is linear across a plane in perspective, so a floor gets no ink.
fn nearness(pixel: vec2i) -> f32 {
  let depth = textureLoad(linearDepth, pixel, 0).r;
  return select(0.0, 1.0 / depth, depth > 0.0);
}

// Only the nearer side of an edge stands out, which leaves the sky's pixels to SkyPass.
fn standsOut(pixel: vec2i, step: vec2i) -> bool {
  if (any(pixel < step) || any(pixel + step >= vec2i(textureDimensions(linearDepth)))) {
    return false;
  }
  let around = 0.5 * (nearness(pixel - step) + nearness(pixel + step));
  return around < nearness(pixel) * (1.0 - threshold);
}

fn shadePixel(pixel: vec2u) -> vec4f {
  let color = textureLoad(sceneColor, pixel, 0);
  let inked = standsOut(vec2i(pixel), vec2i(WIDTH, 0)) || standsOut(vec2i(pixel), vec2i(0, WIDTH));
  return select(color, vec4f(0.0, 0.0, 0.0, color.a), inked);
}
