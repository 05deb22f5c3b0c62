// The indirect light that arrives at a surface, for its diffuse and specular lobes.
#include "weft/environment.wgsl"
#include "weft/fragment.wgsl"

// The share of the hemisphere that is open, given what the material says of it.
fn occlusionAt(fragment: Fragment, material: f32) -> f32 {
  return material;
}

// Irradiance over π.
fn indirectDiffuse(fragment: Fragment, normal: vec3f, albedo: vec3f, occlusion: f32) -> vec3f {
  return environmentAmbient(normal) * occlusion;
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
