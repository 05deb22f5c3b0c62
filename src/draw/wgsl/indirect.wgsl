// The indirect light that arrives at a surface, for its diffuse and specular lobes.
#include "weft/environment.wgsl"
#include "weft/fragment.wgsl"
#if has(ambientOcclusion)
#include "weft/reduced.wgsl"
#endif

var ambientOcclusion: texture_2d<u32>;

// What the material's own map allows. Its author has already counted the light that bounces.
var<private> bakedOcclusion: f32 = 1.0;

// The share of the hemisphere that is open, given what the material says of it. The map and the
// screen mostly see the same occluders, so the darker one holds, and not their product.
fn occlusionAt(fragment: Fragment, material: f32) -> f32 {
  bakedOcclusion = material;
#if has(ambientOcclusion)
  let position = directionToView(fragment.position - view.eye);
  let normal = directionToView(fragment.faceNormal);
  return min(material, upsampleGuided(ambientOcclusion, fragment.pixel, position, normal));
#else
  return material;
#endif
}

// Adds what occluders of the same colour reflect back (Jimenez et al. 2016).
fn withBounces(open: f32, albedo: vec3f) -> vec3f {
  let a = 2.0404 * albedo - 0.3324;
  let b = -4.7951 * albedo + 0.6417;
  let c = 2.7552 * albedo + 0.6903;
  return max(vec3f(open), ((a * open + b) * open + c) * open);
}

// Irradiance over π.
fn indirectDiffuse(fragment: Fragment, normal: vec3f, albedo: vec3f, occlusion: f32) -> vec3f {
  return environmentAmbient(normal) * min(withBounces(occlusion, albedo), vec3f(bakedOcclusion));
}

// The share of a reflection that survives ambient occlusion (Lagarde and de Rousiers 2014).
fn specularOcclusion(cosView: f32, alpha: f32, occlusion: f32) -> f32 {
  return saturate(pow(max(cosView + occlusion, 1e-3), exp2(-16.0 * alpha - 1.0)) - 1.0 + occlusion);
}

// The mean radiance over a GGX lobe.
fn indirectSpecular(fragment: Fragment, normal: vec3f, toEye: vec3f, alpha: f32, occlusion: f32) -> vec3f {
  // A rough lobe leans from the mirror direction towards the normal (the same paper).
  let smoothness = 1.0 - alpha;
  let direction = mix(normal, reflect(-toEye, normal), smoothness * (sqrt(smoothness) + alpha));
  return environmentReflection(direction, sqrt(alpha)) * specularOcclusion(saturate(dot(normal, toEye)), alpha, occlusion);
}
