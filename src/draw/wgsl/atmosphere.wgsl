// The planet's air, and how to look up its tables. Lengths are in kilometres. Positions are heights
// above the ground, since a float cannot tell metres apart at the planet's radius.
// Hillaire 2020, "A Scalable and Production Ready Sky and Atmosphere Rendering Technique".
#include "weft/math.wgsl"
#include "weft/samplers.wgsl"

const PLANET_RADIUS = 6360.0;
const SKY_HEIGHT = 100.0;
// Each thins by a factor e over this height.
const AIR_HEIGHT = 8.0;
const HAZE_HEIGHT = 1.2;
// How far the aerial perspective table reaches.
const AERIAL_REACH = 256.0;
// Tables are made for a sun of this many lux, which keeps twilight precise in half floats.
const TABLE_LUX = 1024.0;

struct Atmosphere {
  // Extinction on the ground, and for ozone at its peak.
  air: vec3f,
  haze: f32,
  ozone: vec3f,
  // The viewer's.
  altitude: f32,
  groundAlbedo: vec3f,
  sunRadius: f32,
  toSun: vec3f,
  // From the tables' values to radiance.
  tableScale: vec3f,
}

// The mean of exp(-t) for t from 0 to x.
fn meanDecay(x: vec3f) -> vec3f {
  return select((1.0 - exp(-x)) / x, 1.0 - 0.5 * x, abs(x) < vec3f(0.005));
}

// Henyey and Greenstein's phase function.
fn forwardScattering(cosine: f32, g: f32) -> f32 {
  let spread = 1.0 + g * (g - 2.0 * cosine);
  return (1.0 - g * g) / (4.0 * PI * spread * sqrt(spread));
}

fn horizonDistance(height: f32) -> f32 {
  return sqrt(height * (2.0 * PLANET_RADIUS + height));
}

// `rise` is the sine of a ray's elevation. The horizon's is never above 0.
fn horizonRise(height: f32) -> f32 {
  return -horizonDistance(height) / (PLANET_RADIUS + height);
}

fn distanceToSpace(height: f32, rise: f32) -> f32 {
  let along = (PLANET_RADIUS + height) * rise;
  let room = max(SKY_HEIGHT - height, 0.0) * (2.0 * PLANET_RADIUS + SKY_HEIGHT + height);
  return sqrt(square(along) + room) - along;
}

// A table's first and last texels hold the ends of its range, 0 and 1.
fn tableUv(unit: vec2f, size: vec2u) -> vec2f {
  return (saturate(unit) * vec2f(size - 1u) + 0.5) / vec2f(size);
}

// From a point to space, for a ray above the horizon (Bruneton and Neyret 2008).
fn sampleTransmittance(table: texture_2d<f32>, height: f32, rise: f32) -> vec3f {
  let horizons = vec2f(horizonDistance(height), horizonDistance(SKY_HEIGHT));
  let shortest = SKY_HEIGHT - height;
  let longest = horizons.x + horizons.y;
  let unit = vec2f(
    (distanceToSpace(height, rise) - shortest) / (longest - shortest), horizons.x / horizons.y);
  return textureSampleLevel(table, linearClamp, tableUv(unit, textureDimensions(table)), 0.0).rgb;
}

// The sky is the same on both sides of the sun, so x spans half a turn. Texels crowd towards the
// sun, and towards the horizon, which lies at y = 0.5.
fn skyCoordinates(atmosphere: Atmosphere, direction: vec3f) -> vec2f {
  let heading = safeNormalize(direction * vec3f(1.0, 0.0, 1.0));
  let sunHeading = safeNormalize(atmosphere.toSun * vec3f(1.0, 0.0, 1.0));
  let turn = 2.0 * asin(saturate(0.5 * distance(heading, sunHeading)));
  let horizon = asin(horizonRise(atmosphere.altitude));
  let above = asin(clamp(direction.y, -1.0, 1.0)) - horizon;
  let side = select(-1.0, 1.0, above >= 0.0);
  return vec2f(sqrt(turn / PI), 0.5 + 0.5 * side * sqrt(abs(above) / (0.5 * PI - side * horizon)));
}

// The inverse, in a frame that has the sun over +X.
fn skyDirection(atmosphere: Atmosphere, unit: vec2f) -> vec3f {
  let turn = PI * square(unit.x);
  let horizon = asin(horizonRise(atmosphere.altitude));
  let y = 2.0 * unit.y - 1.0;
  let elevation = horizon + y * abs(y) * (0.5 * PI - sign(y) * horizon);
  return vec3f(cos(elevation) * cos(turn), sin(elevation), cos(elevation) * sin(turn));
}

// Sky and ground without the sun's disc, in the tables' units.
fn sampleSky(table: texture_2d<f32>, atmosphere: Atmosphere, direction: vec3f) -> vec3f {
  let uv = tableUv(skyCoordinates(atmosphere, direction), textureDimensions(table));
  return textureSampleLevel(table, linearClamp, uv, 0.0).rgb;
}

// The radiance that the air adds over a distance. The table holds it for each kilometre, which
// stays exact however near the surface is.
fn sampleAerialPerspective(
  table: texture_3d<f32>, atmosphere: Atmosphere, direction: vec3f, reach: f32
) -> vec3f {
  let size = textureDimensions(table);
  let uv = tableUv(skyCoordinates(atmosphere, direction), size.xy);
  let slice = tableUv(vec2f(sqrt(reach / AERIAL_REACH)), size.zz).x;
  let rate = textureSampleLevel(table, linearClamp, vec3f(uv, slice), 0.0).rgb;
  return rate * min(reach, AERIAL_REACH) * atmosphere.tableScale;
}
