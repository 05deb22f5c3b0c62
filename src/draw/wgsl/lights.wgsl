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

// What a point or spot light sends to a position.
struct Incident {
  toLight: vec3f,
  // In lux.
  illuminance: vec3f,
}

// `position` has lightInfo.offset added.
fn incidentFrom(index: u32, position: vec3f) -> Incident {
  let between = lights[index].position - position;
  let distanceSquared = max(dot(between, between), 1e-16);
  let nearness = inverseSqrt(distanceSquared);
  let window = max(1.0 - square(distanceSquared * lights[index].inverseRangeSquared), 0.0);
  var share = window * square(nearness);
  if (lights[index].coneScale != 0.0) {
    let along = dot(lights[index].direction, between) * nearness;
    share *= square(saturate(lights[index].coneOffset - along * lights[index].coneScale));
  }
  return Incident(between * nearness, lights[index].intensity * share);
}
