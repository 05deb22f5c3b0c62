// Stores the environment in the pixels that no surface covers, and leaves the others alone.
#include "weft/atmosphere.wgsl"
#include "weft/color.wgsl"
#include "weft/depth.wgsl"
#include "weft/panorama.wgsl"

// How much of the sky view's upper half the mist takes its colours from.
const MIST_SKY = 0.55;

var sceneDepthAttachment: texture_depth_2d;
var panorama: texture_2d<f32>;
var<uniform> scale: vec3f;
var skyView: texture_2d<f32>;
var transmittance: texture_2d<f32>;
var<uniform> atmosphere: Atmosphere;
var color: texture_storage_2d<$format(color), write>;

// Its edge is a pixel wide, and it spreads its light over a pixel at least.
fn sunDisc(direction: vec3f, pixelAngle: f32) -> vec3f {
  let radius = max(atmosphere.sunRadius, max(pixelAngle, 1e-4));
  let offset = distance(direction, atmosphere.toSun);
  let coverage = saturate((radius - offset) / max(pixelAngle, 1e-9) + 0.5);
  if (coverage == 0.0) {
    return vec3f(0.0);
  }
  // Limb darkening as a power of the cosine (Hestroffer and Magnan 1998), with a mean of 1.
  let power = vec3f(0.40, 0.50, 0.65);
  let cosine = sqrt(max(1.0 - square(offset / radius), 0.01));
  let limb = pow(vec3f(cosine), power) * (1.0 + 0.5 * power);
  let arriving = TABLE_LUX * sampleTransmittance(transmittance, atmosphere.altitude, direction.y);
  return arriving * limb * (coverage / (PI * square(radius)));
}

// The planet's ground is one flat colour. From near it, the backdrop shows a mist that has the low
// sky's colours and thins downwards. It is only seen, and lights nothing.
fn skyBackdrop(direction: vec3f, pixelAngle: f32) -> vec3f {
  let size = textureDimensions(skyView);
  let unit = skyCoordinates(atmosphere, direction);
  let seen = textureSampleLevel(skyView, linearClamp, tableUv(unit, size), 0.0).rgb;
  if (unit.y >= 0.5) {
    return seen + sunDisc(direction, pixelAngle);
  }
  // It starts at the first row of texels above the horizon.
  let mirrored = vec2f(unit.x, 0.5 + max(MIST_SKY * (0.5 - unit.y), 0.5 / f32(size.y - 1u)));
  let mist = textureSampleLevel(skyView, linearClamp, tableUv(mirrored, size), 0.0).rgb;
  let thickness =
    (1.0 - square(direction.y)) * (1.0 - smoothstep(10.0, 40.0, atmosphere.altitude));
  return mix(seen, mist, thickness);
}

@compute @workgroup_size(16, 8)
fn drawSky(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= vec2u(view.size)) || textureLoad(sceneDepthAttachment, id.xy, 0) != 0.0) {
    return;
  }
  let direction = rayDirectionAt(vec2f(id.xy) + 0.5);
  let pixelAngle = select(2.0 * view.unprojection.y / view.size.y, 0.0, view.orthographic != 0u);
  let footprint = pixelAngle * view.gradientScale;
#if has(panorama)
  let radiance = scale * samplePanorama(panorama, direction, footprint);
#elif has(skyView)
  let radiance = atmosphere.tableScale * skyBackdrop(direction, footprint);
#else
  let radiance = scale;
#endif
  textureStore(color, id.xy, finiteColor(vec4f(radiance * view.preExposure, 1.0)));
}
