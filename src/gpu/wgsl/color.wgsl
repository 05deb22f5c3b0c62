// Colours are linear Rec. 709 unless a name says otherwise.

const HALF_MAX = 65504.0;

fn luminance(color: vec3f) -> f32 {
  return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

fn linearToSrgb(color: vec3f) -> vec3f {
  let curve = 1.055 * pow(max(color, vec3f(0.0031308)), vec3f(1.0 / 2.4)) - 0.055;
  return select(curve, 12.92 * color, color <= vec3f(0.0031308));
}

fn srgbToLinear(encoded: vec3f) -> vec3f {
  let curve = pow((max(encoded, vec3f(0.04045)) + 0.055) / 1.055, vec3f(2.4));
  return select(curve, encoded / 12.92, encoded <= vec3f(0.04045));
}

// Makes a colour safe for a half-float target: NaN and negatives become 0, and infinity the
// largest value. It tests bits, since compilers may assume that floats are never NaN.
fn finiteColor(color: vec4f) -> vec4f {
  let bits = bitcast<vec4u>(color);
  let clamped = min(bits, vec4u(bitcast<u32>(f32(HALF_MAX))));
  return bitcast<vec4f>(select(clamped, vec4u(0u), bits > vec4u(0x7f800000u)));
}

fn unpremultiply(color: vec4f) -> vec3f {
  return select(vec3f(0.0), color.rgb / color.a, color.a > 0.0);
}
