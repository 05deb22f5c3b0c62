// What the 4x4 samples around a quad say of the colours that its history may have.
#include "quad.wgsl"

var sceneColor: texture_2d<f32>;

// Blue counts for more than in luminance, so that a blue wire is seen too.
fn lumaOf(color: vec4f) -> f32 {
  return 0.5 * color.g + 0.25 * (color.r + color.b);
}

struct Neighborhood {
  // The last 3x3 samples, by rows.
  near: array<mat3x4f, 3>,
  // The range of the 3x3 samples around each pixel.
  least: mat4x4f,
  most: mat4x4f,
  // By how much the luma of an inner sample stands out from both sides, as on a wire or a glint.
  ridge: f32,
  // No sample is a NaN or an infinity.
  isFinite: bool,
}

fn sampleAt(quad: Quad, steps: vec2f) -> vec4f {
  return texelAt(sceneColor, samplePosition(quad, steps), view.size);
}

fn rowAt(quad: Quad, y: f32) -> mat4x4f {
  return mat4x4f(sampleAt(quad, vec2f(-1.0, y)), sampleAt(quad, vec2f(0.0, y)),
                 sampleAt(quad, vec2f(1.0, y)), sampleAt(quad, vec2f(2.0, y)));
}

fn leastOf(four: mat4x4f) -> vec4f {
  return min(min(four[0], four[1]), min(four[2], four[3]));
}

fn mostOf(four: mat4x4f) -> vec4f {
  return max(max(four[0], four[1]), max(four[2], four[3]));
}

// Of the first three, and of the last three.
fn leastOfThrees(four: mat4x4f) -> mat2x4f {
  let middle = min(four[1], four[2]);
  return mat2x4f(min(four[0], middle), min(middle, four[3]));
}

// Of each 3x3 among four rows.
fn leastAroundEach(a: mat4x4f, b: mat4x4f, c: mat4x4f, d: mat4x4f) -> mat4x4f {
  let rows = array(leastOfThrees(a), leastOfThrees(b), leastOfThrees(c), leastOfThrees(d));
  let left = leastOfThrees(mat4x4f(rows[0][0], rows[1][0], rows[2][0], rows[3][0]));
  let right = leastOfThrees(mat4x4f(rows[0][1], rows[1][1], rows[2][1], rows[3][1]));
  return mat4x4f(left[0], right[0], left[1], right[1]);
}

fn lumasOf(four: mat4x4f) -> vec4f {
  return vec4f(lumaOf(four[0]), lumaOf(four[1]), lumaOf(four[2]), lumaOf(four[3]));
}

fn lastThree(four: mat4x4f) -> mat3x4f {
  return mat3x4f(four[1], four[2], four[3]);
}

// Of the two in the middle of a line of lumas.
fn ridgeOf(line: vec4f) -> f32 {
  let ridges = max(line.yz - max(line.xy, line.zw), min(line.xy, line.zw) - line.yz);
  return max(ridges.x, ridges.y);
}

fn neighborhoodOf(quad: Quad) -> Neighborhood {
  let a = rowAt(quad, -1.0);
  let b = rowAt(quad, 0.0);
  let c = rowAt(quad, 1.0);
  let d = rowAt(quad, 2.0);
  let lumas = mat4x4f(lumasOf(a), lumasOf(b), lumasOf(c), lumasOf(d));
  let alphas = transpose(a)[3] + transpose(b)[3] + transpose(c)[3] + transpose(d)[3];
  let sum = dot(lumas[0] + lumas[1] + lumas[2] + lumas[3] + alphas, vec4f(1.0));
  return Neighborhood(
    array(lastThree(b), lastThree(c), lastThree(d)),
    leastAroundEach(a, b, c, d),
    -1.0 * leastAroundEach(-1.0 * a, -1.0 * b, -1.0 * c, -1.0 * d),
    max(max(ridgeOf(lumas[1]), ridgeOf(lumas[2])),
        max(ridgeOf(transpose(lumas)[1]), ridgeOf(transpose(lumas)[2]))),
    (bitcast<u32>(sum) & 0x7f800000u) != 0x7f800000u);
}

fn pairOf(row: mat3x4f, isSecond: bool) -> mat2x4f {
  return mat2x4f(select(row[0], row[1], isSecond), select(row[1], row[2], isSecond));
}

// The first or second 2x2 of the near samples, along each axis.
fn nearFour(around: Neighborhood, isSecond: vec2<bool>) -> mat4x4f {
  let a = pairOf(around.near[0], isSecond.x);
  let b = pairOf(around.near[1], isSecond.x);
  let c = pairOf(around.near[2], isSecond.x);
  let left = pairOf(mat3x4f(a[0], b[0], c[0]), isSecond.y);
  let right = pairOf(mat3x4f(a[1], b[1], c[1]), isSecond.y);
  return mat4x4f(left[0], right[0], left[1], right[1]);
}
