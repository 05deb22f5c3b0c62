// Builds the atmosphere's tables, each from those before it. See weft/atmosphere.wgsl.
#include "weft/atmosphere.wgsl"
#include "weft/color.wgsl"

const HAZE_ALBEDO = 0.9;
const HAZE_ASYMMETRY = 0.8;

var<uniform> atmosphere: Atmosphere;
var transmittance: texture_2d<f32>;
var multipleScattering: texture_2d<f32>;
var result: texture_storage_2d<rgba16float, write>;
var volume: texture_storage_3d<rgba16float, write>;

struct Medium {
  airScattering: vec3f,
  hazeScattering: f32,
  extinction: vec3f,
}

fn mediumAt(height: f32) -> Medium {
  let air = atmosphere.air * exp(-height / AIR_HEIGHT);
  let haze = atmosphere.haze * exp(-height / HAZE_HEIGHT);
  let ozone = atmosphere.ozone * saturate(1.0 - abs(height - 25.0) / 15.0);
  return Medium(air, haze * HAZE_ALBEDO, air + haze + ozone);
}

fn heightAlong(height: f32, rise: f32, reach: f32) -> f32 {
  let gain = reach * (reach + 2.0 * (PLANET_RADIUS + height) * rise);
  let excess = max(height * (2.0 * PLANET_RADIUS + height) + gain, 0.0);
  return min(excess / (sqrt(square(PLANET_RADIUS) + excess) + PLANET_RADIUS), SKY_HEIGHT);
}

fn distanceToGround(height: f32, rise: f32) -> f32 {
  let along = -(PLANET_RADIUS + height) * rise;
  let tangentSquared = square(horizonDistance(height));
  return tangentSquared / max(along + sqrt(max(square(along) - tangentSquared, 0.0)), 1e-9);
}

fn unitOf(texel: vec2u, size: vec2u) -> vec2f {
  return vec2f(texel) / vec2f(size - 1u);
}

fn storeResult(texel: vec2u, value: vec3f) {
  textureStore(result, texel, finiteColor(vec4f(value, 1.0)));
}

@compute @workgroup_size(8, 8)
fn buildTransmittance(@builtin(global_invocation_id) id: vec3u) {
  const STEPS = 64.0;
  let unit = unitOf(id.xy, textureDimensions(result));
  let top = horizonDistance(SKY_HEIGHT);
  let horizon = unit.y * top;
  let height = heightAlong(0.0, 0.0, horizon);
  let reach = max(mix(SKY_HEIGHT - height, horizon + top, unit.x), 1e-3);
  let lift = (square(top) - square(horizon) - square(reach)) / (2.0 * reach);
  let rise = clamp(lift / (PLANET_RADIUS + height), -1.0, 1.0);
  var depth = vec3f(0.0);
  for (var step = 0.5; step < STEPS; step += 1.0) {
    let medium = mediumAt(heightAlong(height, rise, reach * square(step / STEPS)));
    depth += medium.extinction * (2.0 * reach * step / square(STEPS));
  }
  storeResult(id.xy, exp(-depth));
}

#if has(transmittance)
// The planet's shadow is a little softer than it really is, so that the steps do not show.
fn sunlightAt(height: f32, sunRise: f32) -> vec3f {
  let risen = smoothstep(-0.008, 0.008, sunRise - horizonRise(height));
  return TABLE_LUX * risen * sampleTransmittance(transmittance, height, sunRise);
}

// The mean radiance of all light that has been scattered before.
fn ambientAt(height: f32, sunRise: f32) -> vec3f {
#if has(multipleScattering)
  let unit = vec2f(0.5 + 0.5 * sign(sunRise) * sqrt(abs(sunRise)), sqrt(height / SKY_HEIGHT));
  let uv = tableUv(unit, textureDimensions(multipleScattering));
  return textureSampleLevel(multipleScattering, linearClamp, uv, 0.0).rgb;
#else
  return vec3f(0.0);
#endif
}

struct Ray {
  height: f32,
  rise: f32,
  sunRise: f32,
  // Of the angle to the sun.
  cosine: f32,
  // The phase functions of air and haze.
  phases: vec2f,
}

// For a direction in a frame that has the sun over +X.
fn rayOf(height: f32, direction: vec3f, sunRise: f32) -> Ray {
  let cosine = dot(direction.xy, vec2f(sqrt(saturate(1.0 - square(sunRise))), sunRise));
  let rayleigh = 3.0 / (16.0 * PI) * (1.0 + square(cosine));
  let phases = vec2f(rayleigh, forwardScattering(cosine, HAZE_ASYMMETRY));
  return Ray(height, direction.y, sunRise, cosine, phases);
}

fn sunRiseAlong(ray: Ray, reach: f32, height: f32) -> f32 {
  let towards = (PLANET_RADIUS + ray.height) * ray.sunRise + reach * ray.cosine;
  return clamp(towards / (PLANET_RADIUS + height), -1.0, 1.0);
}

struct Path {
  radiance: vec3f,
  transmittance: vec3f,
  // What `radiance` would be in uniform light of 1.
  scattered: vec3f,
}

// Steps grow with distance, unless the ray ends in thicker air than it starts in.
fn march(ray: Ray, reach: f32, steps: f32) -> Path {
  let growth = select(1.0, 0.0, heightAlong(ray.height, ray.rise, reach) < ray.height);
  var path = Path(vec3f(0.0), vec3f(1.0), vec3f(0.0));
  var start = 0.0;
  for (var step = 1.0; step <= steps; step += 1.0) {
    let end = reach * mix(step / steps, square(step / steps), growth);
    let middle = 0.5 * (start + end);
    let height = heightAlong(ray.height, ray.rise, middle);
    let sunRise = sunRiseAlong(ray, middle, height);
    let medium = mediumAt(height);
    let depth = medium.extinction * (end - start);
    let weight = path.transmittance * meanDecay(depth) * (end - start);
    let scattering = medium.airScattering + medium.hazeScattering;
    let towardsEye = medium.airScattering * ray.phases.x + medium.hazeScattering * ray.phases.y;
    path.radiance +=
      weight * (towardsEye * sunlightAt(height, sunRise) + scattering * ambientAt(height, sunRise));
    path.scattered += weight * scattering;
    path.transmittance *= exp(-depth);
    start = end;
  }
  return path;
}

// To space, or to the ground and with the light that it reflects.
fn marchToEnd(ray: Ray, hitsGround: bool, steps: f32) -> Path {
  let toSpace = distanceToSpace(ray.height, ray.rise);
  let reach = select(toSpace, distanceToGround(ray.height, ray.rise), hitsGround);
  var path = march(ray, reach, steps);
  if (hitsGround) {
    let sunRise = sunRiseAlong(ray, reach, 0.0);
    let direct = sunlightAt(0.0, sunRise) * (saturate(sunRise) / PI);
    // The ambient light is the mean of the sky's and the ground's own, so this solves for both.
    let lit = (direct + 2.0 * ambientAt(0.0, sunRise)) / (1.0 + atmosphere.groundAlbedo);
    let incoming = max(direct, lit);
    path.radiance += path.transmittance * atmosphere.groundAlbedo * incoming;
  }
  return path;
}

// Light that has been scattered once is taken to be the same all around. Each further order is then
// the same share of the last, and they sum as a geometric series.
@compute @workgroup_size(8, 8)
fn buildMultipleScattering(@builtin(global_invocation_id) id: vec3u) {
  const RAYS = 64.0;
  let unit = unitOf(id.xy, textureDimensions(result));
  let x = 2.0 * unit.x - 1.0;
  let height = clamp(SKY_HEIGHT * square(unit.y), 0.001, SKY_HEIGHT - 0.001);
  var first = vec3f(0.0);
  var share = vec3f(0.0);
  for (var index = 0.5; index < RAYS; index += 1.0) {
    let rise = 1.0 - 2.0 * index / RAYS;
    let across = sqrt(1.0 - square(rise)) * cos(2.39996323 * index);
    var ray = rayOf(height, vec3f(across, rise, 0.0), x * abs(x));
    ray.phases = vec2f(0.25 / PI);
    let path = marchToEnd(ray, rise < horizonRise(height), 16.0);
    first += path.radiance / RAYS;
    share += path.scattered / RAYS;
  }
  storeResult(id.xy, first / max(1.0 - share, vec3f(0.01)));
}

fn viewRay(unit: vec2f) -> Ray {
  return rayOf(atmosphere.altitude, skyDirection(atmosphere, unit), atmosphere.toSun.y);
}

@compute @workgroup_size(8, 8)
fn buildSkyView(@builtin(global_invocation_id) id: vec3u) {
  let unit = unitOf(id.xy, textureDimensions(result));
  let hitsGround = unit.y < 0.5;
  storeResult(id.xy, marchToEnd(viewRay(unit), hitsGround, select(32.0, 16.0, hitsGround)).radiance);
}

// It is laid out by direction, not over the picture, so a camera can turn without rebuilding it.
@compute @workgroup_size(8, 8)
fn buildAerialPerspective(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(volume);
  let reach = max(AERIAL_REACH * square(f32(id.z) / f32(size.z - 1u)), 0.001);
  let path = march(viewRay(unitOf(id.xy, size.xy)), reach, f32(1u + id.z / 2u));
  textureStore(volume, id, finiteColor(vec4f(path.radiance / reach, 1.0)));
}
#endif
