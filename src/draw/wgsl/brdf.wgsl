// How a surface reflects: GGX over a Lambertian or transmitting base, under optional sheen and
// clearcoat. Each layer passes on what its albedo leaves, so together they conserve energy.
#include "weft/microfacets.wgsl"
#include "weft/surface.wgsl"
#if IRIDESCENCE
#include "weft/thin_film.wgsl"
#endif

// What is the same for every light at one point. Each albedo is the share of uniform light that a
// lobe sends to the eye, through the layers above it.
struct Brdf {
  normal: vec3f,
  toEye: vec3f,
  cosView: f32,
  alpha: f32,
  headOn: vec3f,
  grazing: f32,
  // From the single-scattering lobe to specularAlbedo.
  specularGain: vec3f,
  specularAlbedo: vec3f,
  diffuseAlbedo: vec3f,
  transmittedAlbedo: vec3f,

  // Columns along the stretch, across it, and the normal.
  tangentFrame: mat3x3f,
  stretchedAlpha: f32,
  sheenColor: vec3f,
  sheenAlpha: f32,
  sheenAlbedo: vec3f,
  coatNormal: vec3f,
  coatWeight: f32,
  coatAlpha: f32,
  coatAlbedo: f32,
}

const COAT_REFLECTANCE = 0.04;

// Sets up the layers over the base, and returns the share of light that gets through them.
fn addOuterLayers(brdf: ptr<function, Brdf>, surface: Surface, normalVariance: f32) -> f32 {
  var passed = 1.0;
#if CLEARCOAT
  (*brdf).coatNormal = surface.clearcoatNormal;
  (*brdf).coatWeight = surface.clearcoat;
  (*brdf).coatAlpha = alphaOf(surface.clearcoatRoughness, normalVariance);
  let coat = ggxAlbedo(saturate(dot(surface.clearcoatNormal, (*brdf).toEye)), (*brdf).coatAlpha);
  (*brdf).coatAlbedo = surface.clearcoat * (COAT_REFLECTANCE * coat.x + coat.y);
  passed -= (*brdf).coatAlbedo;
#endif
#if SHEEN
  (*brdf).sheenAlpha = max(square(surface.sheenRoughness), 0.05);
  (*brdf).sheenColor = surface.sheenColor * passed;
  (*brdf).sheenAlbedo = (*brdf).sheenColor * sheenAlbedo((*brdf).cosView, (*brdf).sheenAlpha);
  passed -= maxOf((*brdf).sheenAlbedo);
#endif
  return passed;
}

fn brdfOf(surface: Surface, toEye: vec3f, normalVariance: f32) -> Brdf {
  var brdf: Brdf;
  brdf.normal = surface.normal;
  brdf.toEye = toEye;
  brdf.cosView = clamp(dot(surface.normal, toEye), 1e-3, 1.0);
  brdf.alpha = alphaOf(surface.roughness, normalVariance);
  let passed = addOuterLayers(&brdf, surface, normalVariance);

  var dielectricHeadOn = surface.dielectricReflectance * surface.specular;
  var metalHeadOn = surface.baseColor;
#if IRIDESCENCE
  let overDielectric = filmReflectance(dielectricHeadOn, surface.filmIor, surface.filmThickness, brdf.cosView);
  let overMetal = filmReflectance(metalHeadOn, surface.filmIor, surface.filmThickness, brdf.cosView);
  dielectricHeadOn = mix(dielectricHeadOn, overDielectric, surface.iridescence);
  metalHeadOn = mix(metalHeadOn, overMetal, surface.iridescence);
#endif
#if ANISOTROPY
  let across = safeNormalize(cross(surface.normal, surface.anisotropyDirection));
  brdf.tangentFrame = mat3x3f(cross(across, surface.normal), across, surface.normal);
  brdf.stretchedAlpha = mix(brdf.alpha, 1.0, square(surface.anisotropy));
  let albedo = ggxAlbedo(brdf.cosView, sqrt(0.5 * (square(brdf.alpha) + square(brdf.stretchedAlpha))));
#else
  let albedo = ggxAlbedo(brdf.cosView, brdf.alpha);
#endif
  brdf.headOn = mix(dielectricHeadOn, metalHeadOn, surface.metallic);
  brdf.grazing = mix(surface.specular, 1.0, surface.metallic);
  let dielectric = multipleScatteringAlbedo(dielectricHeadOn, surface.specular, albedo);
  brdf.specularAlbedo = passed * mix(dielectric, multipleScatteringAlbedo(metalHeadOn, 1.0, albedo), surface.metallic);
  brdf.specularGain = brdf.specularAlbedo / max(brdf.headOn * albedo.x + brdf.grazing * albedo.y, vec3f(1e-6));

  let entering = surface.baseColor * (passed * (1.0 - surface.metallic) * (1.0 - maxOf(dielectric)));
  brdf.transmittedAlbedo = entering * surface.transmission;
  brdf.diffuseAlbedo = entering - brdf.transmittedAlbedo;
  return brdf;
}

// Radiance in two columns: the diffuse, and all the rest.
alias Reflected = mat2x3f;

// What goes towards the eye of the illuminance, in lux, that arrives from one direction.
fn reflectLight(brdf: Brdf, toLight: vec3f, illuminance: vec3f) -> Reflected {
  let cosLight = saturate(dot(brdf.normal, toLight));
  // Twice as long as the cosine between it and either of them.
  let halfway = brdf.toEye + toLight;
  let cosDifference = 0.5 * length(halfway);
#if ANISOTROPY
  let frame = brdf.tangentFrame;
  let lobe = anisotropicGgx(
    vec3f((brdf.toEye * frame).xy, brdf.cosView), vec3f((toLight * frame).xy, cosLight),
    safeNormalize(halfway) * frame, vec2f(brdf.stretchedAlpha, brdf.alpha));
#else
  let lobe = ggx(brdf.normal, halfway, brdf.cosView, cosLight, brdf.alpha);
#endif
  var specular = schlickFresnel(brdf.headOn, brdf.grazing, cosDifference) * brdf.specularGain * (lobe * cosLight);
#if SHEEN
  let cosHalf = dot(brdf.normal, safeNormalize(halfway));
  specular += brdf.sheenColor * (cosLight * sheenLobe(brdf.cosView, cosLight, cosHalf, brdf.sheenAlpha));
#endif
#if CLEARCOAT
  let coatCosines = saturate(vec2f(dot(brdf.coatNormal, brdf.toEye), dot(brdf.coatNormal, toLight)));
  let coat = ggx(brdf.coatNormal, halfway, coatCosines.x, coatCosines.y, brdf.coatAlpha);
  specular += (brdf.coatWeight * coat * coatCosines.y) * schlickFresnel(vec3f(COAT_REFLECTANCE), 1.0, cosDifference);
#endif
  return Reflected(brdf.diffuseAlbedo * illuminance * (cosLight * (1.0 / PI)), specular * illuminance);
}
