// What the 3x3 samples around a pixel say of the colours that its history may have. Colours here
// are YCoCg with alpha, in which a box fits them more tightly than in RGB.
#include "weft/view.wgsl"

var sceneColor: texture_2d<f32>;

fn toYCoCg(c: vec4f) -> vec4f {
  let outer = 0.25 * (c.r + c.b);
  return vec4f(0.5 * c.g + outer, 0.5 * (c.r - c.b), 0.5 * c.g - outer, c.a);
}

fn fromYCoCg(c: vec4f) -> vec4f {
  return vec4f(c.x - c.z + c.y, c.x + c.z, c.x - c.z - c.y, c.a);
}

fn onScreen(texel: vec2i) -> vec2i {
  return clamp(texel, vec2i(0), vec2i(view.size) - 1);
}

struct Neighborhood {
  center: vec4f,
  // Bilinear at the output pixel, for when there is little history.
  interpolated: vec4f,
  mean: vec4f,
  deviation: vec4f,
  least: vec4f,
  most: vec4f,
  // The range of the four samples that surround the output pixel.
  nearLeast: vec4f,
  nearMost: vec4f,
  // By how much the centre's luma stands out from both sides, as on a wire or a glint.
  ridge: f32,
}

fn sampleAt(texel: vec2i) -> vec4f {
  return toYCoCg(textureLoad(sceneColor, onScreen(texel), 0));
}

fn rowAt(texel: vec2i) -> mat3x4f {
  return mat3x4f(sampleAt(texel - vec2i(1, 0)), sampleAt(texel), sampleAt(texel + vec2i(1, 0)));
}

fn sumOf(row: mat3x4f) -> vec4f {
  return row[0] + row[1] + row[2];
}

fn squaresOf(row: mat3x4f) -> vec4f {
  return row[0] * row[0] + row[1] * row[1] + row[2] * row[2];
}

fn leastOf(row: mat3x4f) -> vec4f {
  return min(row[0], min(row[1], row[2]));
}

fn mostOf(row: mat3x4f) -> vec4f {
  return max(row[0], max(row[1], row[2]));
}

fn sideOf(row: mat3x4f, isLeft: bool) -> vec4f {
  return select(row[2], row[0], isLeft);
}

fn tentWeights(offset: f32) -> vec3f {
  return vec3f(max(-offset, 0.0), 1.0 - abs(offset), max(offset, 0.0));
}

fn ridgeOf(before: f32, center: f32, after: f32) -> f32 {
  return max(center - max(before, after), min(before, after) - center);
}

// `offset` leads from the texel's sample to the output pixel's centre.
fn neighborhoodAt(texel: vec2i, offset: vec2f) -> Neighborhood {
  let above = rowAt(texel - vec2i(0, 1));
  let level = rowAt(texel);
  let below = rowAt(texel + vec2i(0, 1));
  let across = tentWeights(offset.x);
  var around: Neighborhood;
  around.center = level[1];
  around.interpolated =
    mat3x4f(above * across, level * across, below * across) * tentWeights(offset.y);
  let isLeft = offset.x < 0.0;
  let isAbove = offset.y < 0.0;
  let near = mat3x4f(
    sideOf(level, isLeft),
    select(below[1], above[1], isAbove),
    select(sideOf(below, isLeft), sideOf(above, isLeft), isAbove));
  around.nearLeast = min(level[1], leastOf(near));
  around.nearMost = max(level[1], mostOf(near));
  around.mean = (sumOf(above) + sumOf(level) + sumOf(below)) / 9.0;
  let meanSquare = (squaresOf(above) + squaresOf(level) + squaresOf(below)) / 9.0;
  around.deviation = sqrt(max(meanSquare - around.mean * around.mean, vec4f(0.0)));
  around.least = min(leastOf(above), min(leastOf(level), leastOf(below)));
  around.most = max(mostOf(above), max(mostOf(level), mostOf(below)));
  around.ridge = max(
    ridgeOf(level[0].x, level[1].x, level[2].x), ridgeOf(above[1].x, level[1].x, below[1].x));
  return around;
}

// A NaN or an infinity in any sample reaches the mean.
fn isFinite(around: Neighborhood) -> bool {
  return all((bitcast<vec4u>(around.mean) & vec4u(0x7f800000u)) != vec4u(0x7f800000u));
}
