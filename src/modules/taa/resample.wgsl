// Moves a picture by a fraction of a pixel, again and again, without softening its edges.
//
// A pixel is an average over its square, so moving it is advection, and this is a flux-limited
// scheme for that (Sweby 1984, "High Resolution Schemes Using Flux Limiters"). It keeps the sum of
// the light, and does not ring. A cubic filter would spread an edge a little further each frame.

// 1 would be exact for a ramp. More holds edges together, and too much makes steps of slopes.
const STEEPNESS = 1.7;

// How much less than its even share of light the first `t` of a texel holds, given the rises into
// and out of it. At most, the texel is a step between its neighbours. A peak is taken to be flat.
fn shortfall(into: vec4f, outOf: vec4f, t: f32) -> vec4f {
  let sloped = 0.5 * STEEPNESS * t * (1.0 - t) * mix(into, outOf, t);
  let before = t * into;
  let after = (1.0 - t) * outOf;
  return clamp(sloped, min(max(before, after), vec4f(0.0)), max(min(before, after), vec4f(0.0)));
}

// The average over a texel's width, `t` of the way from `b` to `c`.
fn shifted(a: vec4f, b: vec4f, c: vec4f, d: vec4f, t: f32) -> vec4f {
  return b + t * (c - b) + shortfall(b - a, c - b, t) - shortfall(c - b, d - c, t);
}

fn shiftedRow(image: texture_2d<f32>, columns: vec4i, row: i32, t: f32) -> vec4f {
  return shifted(
    textureLoad(image, vec2i(columns.x, row), 0),
    textureLoad(image, vec2i(columns.y, row), 0),
    textureLoad(image, vec2i(columns.z, row), 0),
    textureLoad(image, vec2i(columns.w, row), 0), t);
}

fn fourAround(position: f32, size: f32) -> vec4i {
  return vec4i(clamp(floor(position) + vec4f(-1.0, 0.0, 1.0, 2.0), vec4f(0.0), vec4f(size - 1.0)));
}

// `position` is in pixels.
fn resample(image: texture_2d<f32>, position: vec2f, size: vec2f) -> vec4f {
  let columns = fourAround(position.x - 0.5, size.x);
  let rows = fourAround(position.y - 0.5, size.y);
  let t = fract(position - 0.5);
  return shifted(
    shiftedRow(image, columns, rows.x, t.x),
    shiftedRow(image, columns, rows.y, t.x),
    shiftedRow(image, columns, rows.z, t.x),
    shiftedRow(image, columns, rows.w, t.x), t.y);
}
