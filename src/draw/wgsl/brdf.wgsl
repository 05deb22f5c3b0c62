// How a surface reflects: GGX over a Lambertian base, which together conserve energy.
#include "weft/math.wgsl"
#include "weft/surface.wgsl"

// Below this, a highlight is too small for 32-bit arithmetic and too bright for 16-bit targets.
const MIN_ALPHA = 0.002;

// Trowbridge-Reitz. The cross product keeps its precision near the peak, where 1 - cos² does not.
fn ggxDistribution(normal: vec3f, halfway: vec3f, alpha: f32) -> f32 {
  let sine = cross(normal, halfway);
  return square(alpha / (dot(sine, sine) + square(alpha * dot(normal, halfway)) + 1e-12)) / PI;
}

// Height-correlated Smith masking, over 4 (n·l)(n·v). Heitz 2014.
fn ggxVisibility(cosView: f32, cosLight: f32, alpha: f32) -> f32 {
  let toView = cosLight * sqrt(mix(square(cosView), 1.0, square(alpha)));
  let toLight = cosView * sqrt(mix(square(cosLight), 1.0, square(alpha)));
  return 0.5 / max(toView + toLight, 1e-9);
}

fn schlickFresnel(headOn: vec3f, grazing: f32, cosine: f32) -> vec3f {
  let rest = saturate(1.0 - cosine);
  return mix(headOn, vec3f(grazing), square(square(rest)) * rest);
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

// What is the same for every light at one point.
struct Brdf {
  normal: vec3f,
  toEye: vec3f,
  cosView: f32,
  alpha: f32,
  headOn: vec3f,
  grazing: f32,
  // Gives back the light that single scattering loses between microfacets (Turquin 2019).
  specularGain: vec3f,
  // The shares of uniform light that each lobe reflects.
  specularAlbedo: vec3f,
  diffuseAlbedo: vec3f,
}

fn multipleScatteringGain(headOn: vec3f, albedo: vec2f) -> vec3f {
  return 1.0 + headOn * (1.0 / (albedo.x + albedo.y) - 1.0);
}

fn brdfOf(surface: Surface, toEye: vec3f, normalVariance: f32) -> Brdf {
  var brdf: Brdf;
  brdf.normal = surface.normal;
  brdf.toEye = toEye;
  brdf.cosView = clamp(dot(surface.normal, toEye), 1e-3, 1.0);
  // Curvature within the pixel widens the lobe, against sparkle (Tokuyoshi and Kaplanyan 2019).
  let alpha = max(square(surface.roughness), MIN_ALPHA);
  brdf.alpha = min(sqrt(square(alpha) + min(0.16 * normalVariance, 0.18)), 1.0);

  let dielectric = surface.dielectricReflectance * surface.specular;
  brdf.headOn = mix(dielectric, surface.baseColor, surface.metallic);
  brdf.grazing = mix(surface.specular, 1.0, surface.metallic);
  let albedo = ggxAlbedo(brdf.cosView, brdf.alpha);
  let coat = (dielectric * albedo.x + surface.specular * albedo.y) * multipleScatteringGain(dielectric, albedo);
  let metal = (surface.baseColor * albedo.x + albedo.y) * multipleScatteringGain(surface.baseColor, albedo);
  brdf.specularAlbedo = mix(coat, metal, surface.metallic);
  brdf.specularGain = brdf.specularAlbedo / max(brdf.headOn * albedo.x + brdf.grazing * albedo.y, vec3f(1e-6));
  // The base gets what the dielectric's reflection lets through.
  brdf.diffuseAlbedo = surface.baseColor * ((1.0 - surface.metallic) * (1.0 - maxOf(coat)));
  return brdf;
}

// The radiance towards the eye for each lux that arrives from one direction.
fn reflectLight(brdf: Brdf, toLight: vec3f) -> vec3f {
  let cosLight = saturate(dot(brdf.normal, toLight));
  let halfway = safeNormalize(brdf.toEye + toLight);
  let lobe = ggxDistribution(brdf.normal, halfway, brdf.alpha) * ggxVisibility(brdf.cosView, cosLight, brdf.alpha);
  let fresnel = schlickFresnel(brdf.headOn, brdf.grazing, dot(brdf.toEye, halfway));
  return (brdf.diffuseAlbedo / PI + lobe * fresnel * brdf.specularGain) * cosLight;
}
