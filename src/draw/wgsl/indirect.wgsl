// The indirect light that arrives at a surface, for its diffuse and specular lobes.
#include "weft/environment.wgsl"
#include "weft/fragment.wgsl"
#if has(ambientOcclusion)
#include "weft/reduced.wgsl"
#endif
#if has(screenReflections) || has(screenIndirectLight)
#include "weft/traced_light.wgsl"

// With its light as radiance.
fn tracedAt(signal: texture_2d<u32>, fragment: Fragment) -> Traced {
  let position = directionToView(fragment.position - view.eye);
  let normal = directionToView(fragment.faceNormal);
  var traced = upsampleTraced(signal, fragment.pixel, position, normal);
  traced.light = vec4f(traced.light.rgb / view.preExposure, saturate(traced.light.a));
  return traced;
}
#endif

var ambientOcclusion: texture_2d<u32>;
var screenReflections: texture_2d<u32>;
var screenIndirectLight: texture_2d<u32>;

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
#if has(screenIndirectLight)
  // Hits and occlusion see the same occluders. Only those that no ray hit are left to darken.
  let hits = tracedAt(screenIndirectLight, fragment).light;
  let unexplained = saturate(1.0 - hits.a / max(1.0 - occlusion, 1e-4));
  let open = saturate(1.0 - hits.a - unexplained * (1.0 - withBounces(occlusion, albedo)));
  let allowed = saturate(bakedOcclusion / max(open, vec3f(1e-4)));
  return (hits.rgb + environmentAmbient(normal) * open) * allowed;
#else
  return environmentAmbient(normal) * min(withBounces(occlusion, albedo), vec3f(bakedOcclusion));
#endif
}

// The share of a reflection that survives ambient occlusion (Lagarde and de Rousiers 2014).
fn specularOcclusion(cosView: f32, alpha: f32, occlusion: f32) -> f32 {
  if (occlusion == 1.0) {
    return 1.0;
  }
  return saturate(pow(max(cosView + occlusion, 1e-3), exp2(-16.0 * alpha - 1.0)) - 1.0 + occlusion);
}

// The mean radiance over a GGX lobe.
fn indirectSpecular(fragment: Fragment, normal: vec3f, toEye: vec3f, alpha: f32, occlusion: f32) -> vec3f {
  // A rough lobe leans from the mirror direction towards the normal (the same paper).
  let smoothness = 1.0 - alpha;
  let direction = mix(normal, reflect(-toEye, normal), smoothness * (sqrt(smoothness) + alpha));
  let surroundings = environmentReflection(direction, sqrt(alpha));
  let open = specularOcclusion(saturate(dot(normal, toEye)), alpha, occlusion);
#if has(screenReflections)
  // The rays left the base layer. They serve a coat, or a bent lobe, as far as the normals agree.
  let traced = tracedAt(screenReflections, fragment);
  let hits = traced.light * smoothstep(0.7, 0.9, dot(traced.normal, directionToView(normal)));
  return hits.rgb + surroundings * min(open, 1.0 - hits.a);
#else
  return surroundings * open;
#endif
}
