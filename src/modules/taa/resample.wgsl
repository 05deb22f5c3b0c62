// Moves a picture by a fraction of a pixel, again and again, without softening its edges.
//
// A pixel is an average over its square, so moving it is advection, and this is a flux-limited
// scheme for that (Sweby 1984, "High Resolution Schemes Using Flux Limiters"). It keeps the sum of
// the light, and does not ring. A cubic filter would spread an edge a little further each frame.
#include "quad.wgsl"

// 1 would be exact for a ramp. More holds edges together, and too much makes steps of slopes.
const STEEPNESS = 1.7;

// How much less than its even share of light the first `t` of a texel holds, given the rises into
// and out of it. At most, the texel is a step between its neighbours. A peak is taken to be flat.
fn shortfall(into: vec4f, outOf: vec4f, t: f32) -> vec4f {
  let sloped = 0.5 * STEEPNESS * t * (1.0 - t) * (into + (outOf - into) * t);
  let before = t * into;
  let after = (1.0 - t) * outOf;
  return clamp(sloped, min(max(before, after), vec4f(0.0)), max(min(before, after), vec4f(0.0)));
}

// The averages over a texel's width, `t` of the way from `b` to `c` and from `c` to `d`.
fn shifted(a: vec4f, b: vec4f, c: vec4f, d: vec4f, e: vec4f, t: f32) -> mat2x4f {
  let left = t * (c - b) + shortfall(b - a, c - b, t);
  let middle = shortfall(c - b, d - c, t);
  let right = t * (d - c) - shortfall(d - c, e - d, t);
  return mat2x4f(b + left - middle, c + middle + right);
}

// 5x5 texels of a picture.
struct Window {
  second: vec2f,
  direction: vec2f,
  size: vec2f,
}

fn texelIn(image: texture_2d<f32>, window: Window, x: f32, y: f32) -> vec4f {
  return texelAt(image, window.second + window.direction * vec2f(x, y), window.size);
}

fn shiftedRow(image: texture_2d<f32>, window: Window, y: f32, t: f32) -> mat2x4f {
  return shifted(texelIn(image, window, -1.0, y), texelIn(image, window, 0.0, y),
                 texelIn(image, window, 1.0, y), texelIn(image, window, 2.0, y),
                 texelIn(image, window, 3.0, y), t);
}

// The first and last rows only limit slopes, and for that a plain blend will do.
fn blendedRow(image: texture_2d<f32>, window: Window, y: f32, t: f32) -> mat2x4f {
  let b = texelIn(image, window, 0.0, y);
  let c = texelIn(image, window, 1.0, y);
  let d = texelIn(image, window, 2.0, y);
  return mat2x4f(b + (c - b) * t, c + (d - c) * t);
}

// The colours of a quad that has come `travel` pixels, in a picture of `size`.
fn resample(image: texture_2d<f32>, size: vec2f, quad: Quad, travel: vec2f) -> mat4x4f {
  let steps = -travel * quad.direction;
  let t = steps - floor(steps);
  let window = Window(quad.center + quad.direction * (floor(steps) - 0.5), quad.direction, size);
  if (all(steps == vec2f(0.0))) {
    return mat4x4f(texelIn(image, window, 0.0, 0.0), texelIn(image, window, 1.0, 0.0),
                   texelIn(image, window, 0.0, 1.0), texelIn(image, window, 1.0, 1.0));
  }
  let a = blendedRow(image, window, -1.0, t.x);
  let b = shiftedRow(image, window, 0.0, t.x);
  let c = shiftedRow(image, window, 1.0, t.x);
  let d = shiftedRow(image, window, 2.0, t.x);
  let e = blendedRow(image, window, 3.0, t.x);
  let left = shifted(a[0], b[0], c[0], d[0], e[0], t.y);
  let right = shifted(a[1], b[1], c[1], d[1], e[1], t.y);
  return mat4x4f(left[0], right[0], left[1], right[1]);
}
