const PI = 3.14159265358979;

fn square(x: f32) -> f32 {
  return x * x;
}

fn maxOf(v: vec3f) -> f32 {
  return max(v.x, max(v.y, v.z));
}

// Like normalize, but a zero vector stays zero and does not become NaN.
fn safeNormalize(v: vec3f) -> vec3f {
  return v * inverseSqrt(max(dot(v, v), 1e-36));
}

// Columns x and y complete the unit vector z to a right-handed basis.
// Duff et al. 2017, "Building an Orthonormal Basis, Revisited".
fn basisAround(z: vec3f) -> mat3x3f {
  let side = select(-1.0, 1.0, z.z >= 0.0);
  let a = -1.0 / (side + z.z);
  let b = z.x * z.y * a;
  return mat3x3f(
    vec3f(1.0 + side * z.x * z.x * a, side * b, -side * z.x),
    vec3f(b, side + z.y * z.y * a, -z.y),
    z);
}

// Adding 1.5 × 2^23 leaves a whole number in a float's low bits. These give i32(floor(x)) for |x|
// under four million; the saturating conversion costs lavapipe some sixty instructions.
fn floorToInt(x: f32) -> i32 {
  return bitcast<i32>(floor(x) + 12582912.0) - 0x4b400000;
}

fn floorToInt2(v: vec2f) -> vec2i {
  return vec2i(floorToInt(v.x), floorToInt(v.y));
}
