// The scene's punctual lights, as KHR_lights_punctual defines them.
#include "weft/math.wgsl"

struct Light {
  // A world position plus lightInfo.offset.
  position: vec3f,
  // 0 for a light with no range.
  inverseRangeSquared: f32,
  // Lux for a directional light, and otherwise candela.
  intensity: vec3f,
  coneScale: f32,
  direction: vec3f,
  coneOffset: f32,
}

struct LightInfo {
  offset: vec3f,
  // Directional lights come first.
  directionalCount: u32,
  count: u32,
}

@group(0) var<storage> lights: array<Light>;
@group(1) var<uniform> lightInfo: LightInfo;

// How much of a point or spot light's intensity arrives, as lux for each candela.
fn falloff(light: Light, toLight: vec3f, distanceSquared: f32) -> f32 {
  let window = saturate(1.0 - square(distanceSquared * light.inverseRangeSquared));
  let cone = saturate(light.coneOffset - dot(light.direction, toLight) * light.coneScale);
  return window * square(cone) / max(distanceSquared, 1e-16);
}
