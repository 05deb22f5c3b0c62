// The distributions that surfaces are made of: GGX, and the Charlie sheen.
#include "weft/math.wgsl"

// Below this, a highlight is too small for 32-bit arithmetic and too bright for 16-bit targets.
const MIN_ALPHA = 0.002;

// Curvature within the pixel widens the lobe, against sparkle (Tokuyoshi and Kaplanyan 2019).
fn alphaOf(roughness: f32, normalVariance: f32) -> f32 {
  let alpha = max(square(roughness), MIN_ALPHA);
  return min(sqrt(square(alpha) + min(0.16 * normalVariance, 0.18)), 1.0);
}

// Trowbridge-Reitz, as a numerator and a denominator, for a halfway vector of any length. The cross
// product keeps its precision near the peak, where 1 - cos² does not.
fn ggxDistributionParts(normal: vec3f, halfway: vec3f, alpha: f32) -> vec2f {
  let sine = cross(normal, halfway);
  let spread = dot(sine, sine) + (square(alpha * dot(normal, halfway)) + 1e-12);
  return vec2f(square(alpha * dot(halfway, halfway)) * (1.0 / PI), square(spread));
}

fn ggxDistribution(normal: vec3f, halfway: vec3f, alpha: f32) -> f32 {
  let parts = ggxDistributionParts(normal, halfway, alpha);
  return parts.x / parts.y;
}

// Height-correlated Smith masking, over 4 (n·l)(n·v), is a half over this. Heitz 2014.
fn ggxMasking(cosView: f32, cosLight: f32, alpha: f32) -> f32 {
  let smoothness = 1.0 - square(alpha);
  let toView = cosLight * sqrt(square(cosView) * smoothness + square(alpha));
  let toLight = cosView * sqrt(square(cosLight) * smoothness + square(alpha));
  return max(toView + toLight, 1e-9);
}

fn ggxVisibility(cosView: f32, cosLight: f32, alpha: f32) -> f32 {
  return 0.5 / ggxMasking(cosView, cosLight, alpha);
}

// Distribution times visibility, with one division.
fn ggx(normal: vec3f, halfway: vec3f, cosView: f32, cosLight: f32, alpha: f32) -> f32 {
  let parts = ggxDistributionParts(normal, halfway, alpha);
  return 0.5 * parts.x / (parts.y * ggxMasking(cosView, cosLight, alpha));
}

fn schlickFresnel(headOn: vec3f, grazing: f32, cosine: f32) -> vec3f {
  let rest = saturate(1.0 - cosine);
  return headOn + (grazing - headOn) * (square(square(rest)) * rest);
}

// GGX's directional albedo is headOn * x + grazing * y. This is MaterialX's rational fit, which
// spares a texture tap.
fn ggxAlbedo(cosView: f32, alpha: f32) -> vec2f {
  let c = cosView;
  let a = alpha;
  let ratio =
    vec4f(0.1003, 0.9345, 1.0, 1.0) + a * (vec4f(9.748, 2.229, 8.263, 15.94) + a * vec4f(-8.245, -0.7684, -7.507, 41.26)) +
    c * (vec4f(-0.6303, -2.323, -1.765, 0.2281) + a * (vec4f(-2.038, -3.748, 11.53, -55.83) + a * vec4f(19.99, 0.2913, 15.86, 300.2)) +
    c * (vec4f(29.34, 1.424, 28.96, 13.08) + a * (vec4f(-26.44, 1.436, -36.11, 54.9) + a * vec4f(-5.448, 0.6286, 33.37, -285.1))));
  return saturate(ratio.xy / ratio.zw);
}

// Gives back the light that single scattering loses between microfacets (Turquin 2019).
fn multipleScatteringAlbedo(headOn: vec3f, grazing: f32, albedo: vec2f) -> vec3f {
  return (headOn * albedo.x + grazing * albedo.y) * (1.0 + headOn * (1.0 / (albedo.x + albedo.y) - 1.0));
}

// Distribution times visibility, for vectors in the tangent frame and an alpha along each axis.
fn anisotropicGgx(toEye: vec3f, toLight: vec3f, halfway: vec3f, alpha: vec2f) -> f32 {
  let stretched = halfway / vec3f(alpha, 1.0);
  let distribution = 1.0 / (PI * alpha.x * alpha.y * max(square(dot(stretched, stretched)), 1e-12));
  let masking = toLight.z * length(toEye * vec3f(alpha, 1.0)) + toEye.z * length(toLight * vec3f(alpha, 1.0));
  return distribution * 0.5 / max(masking, 1e-9);
}

// Estevez and Kulla 2017, with Ashikhmin's visibility.
fn sheenLobe(cosView: f32, cosLight: f32, cosHalf: f32, alpha: f32) -> f32 {
  let distribution = (2.0 + 1.0 / alpha) * pow(max(1.0 - square(cosHalf), 1e-6), 0.5 / alpha) / (2.0 * PI);
  return distribution / (4.0 * (cosLight + cosView - cosLight * cosView));
}

// Its directional albedo, by MaterialX's fit.
fn sheenAlbedo(cosView: f32, alpha: f32) -> f32 {
  let ratio = vec2f(13.673, 1.0) + alpha * (vec2f(799.08825, 442.78211) + alpha * vec2f(1086.96473, 3045.55075)) +
    cosView * (vec2f(-68.78018, 61.57746) + alpha * vec2f(-905.00061, 2597.49308) + cosView * vec2f(60.28956, 121.81241));
  return saturate(ratio.x / ratio.y);
}
