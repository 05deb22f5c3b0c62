// What lies between the eye and a surface: height fog, and the atmosphere's aerial perspective.
// The pass declares it with ModuleContext::readLighting, and tests for it with `#if has(fog)`.
#include "weft/atmosphere.wgsl"
#include "weft/color.wgsl"
#include "weft/depth.wgsl"
#include "weft/environment.wgsl"
#include "weft/lights.wgsl"

const FOG_ASYMMETRY = 0.4;

struct Fog {
  atmosphere: Atmosphere,
  albedo: vec3f,
  // Extinction for each metre at the world position y = `height`.
  density: f32,
  height: f32,
  // It thins by a factor e over this height.
  falloff: f32,
}

var<uniform> fog: Fog;
var aerialPerspective: texture_3d<f32>;

// Light from behind it is multiplied by `transmittance`, and `light` is added, pre-exposed.
struct Veil {
  transmittance: vec3f,
  light: vec3f,
}

// The mean of exp(-height) along a line.
fn meanDensity(start: f32, end: f32) -> f32 {
  return exp(min(-min(start, end), 40.0)) * meanDecay(vec3f(abs(end - start))).x;
}

// The radiance of fog too thick to see through. Nothing shadows it.
fn fogRadiance(direction: vec3f) -> vec3f {
  var light = 0.5 * (environmentAmbient(direction) + environmentAmbient(vec3f(0.0, 1.0, 0.0)));
  for (var index = 0u; index < lightInfo.directionalCount; index++) {
    let cosine = -dot(direction, lights[index].direction);
    light += lights[index].intensity * forwardScattering(cosine, FOG_ASYMMETRY);
  }
#if has(environmentSun)
  let cosine = -dot(direction, environmentSun.direction);
  light += environmentSun.illuminance * forwardScattering(cosine, FOG_ASYMMETRY);
#endif
  return fog.albedo * light;
}

// Over `reach` metres from the world position y = `start`.
fn heightFog(start: f32, direction: vec3f, reach: f32) -> Veil {
  if (fog.density == 0.0) {
    return Veil(vec3f(1.0), vec3f(0.0));
  }
  let heights = (start - fog.height + vec2f(0.0, direction.y * reach)) / fog.falloff;
  let depth = fog.density * reach * meanDensity(heights.x, heights.y);
  let transmittance = exp(-min(depth, 80.0));
  return Veil(vec3f(transmittance), (1.0 - transmittance) * view.preExposure * fogRadiance(direction));
}

// In front of a world position, under either projection.
fn veilBefore(position: vec3f) -> Veil {
  let direction = -directionToEye(position);
  let reach = max(dot(position - view.eye, direction), 0.0);
  var veil = heightFog(position.y - direction.y * reach, direction, reach);
#if has(aerialPerspective)
  // Fog lies low, so it is taken to be in front of the air.
  let sky = fog.atmosphere;
  let kilometres = 0.001 * reach;
  let added = sampleAerialPerspective(aerialPerspective, sky, direction, kilometres);
  // This slope gives a straight line the mean height of a ray over the curved ground.
  let slope = direction.y + kilometres / (3.0 * PLANET_RADIUS);
  let end = max(sky.altitude + slope * kilometres, 0.0);
  let extinction = sky.air * meanDensity(sky.altitude / AIR_HEIGHT, end / AIR_HEIGHT) +
    sky.haze * meanDensity(sky.altitude / HAZE_HEIGHT, end / HAZE_HEIGHT);
  veil.light += veil.transmittance * added * view.preExposure;
  veil.transmittance *= exp(-extinction * kilometres);
#endif
  return veil;
}

// For premultiplied colour, whose alpha it keeps.
fn behindVeil(color: vec4f, veil: Veil) -> vec4f {
  return finiteColor(vec4f(color.rgb * veil.transmittance + veil.light * color.a, color.a));
}
