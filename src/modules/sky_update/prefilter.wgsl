// From a panorama or a sky to a cube whose mips are blurred by ever rougher GGX lobes (Karis 2013).
// Every step is a weighted mean over solid angle, so the cube holds the source's energy.
#include "weft/atmosphere.wgsl"
#include "weft/environment.wgsl"
#include "weft/microfacets.wgsl"
#include "weft/noise.wgsl"
#include "weft/panorama.wgsl"

struct Lobe {
  mipShare: f32,
  mostSamples: u32,
}

var panorama: texture_2d<f32>;
var skyView: texture_2d<f32>;
var<uniform> atmosphere: Atmosphere;
var larger: texture_2d_array<f32>;
var cube: texture_cube<f32>;
var<uniform> lobe: Lobe;
var result: texture_storage_2d_array<rgba16float, write>;

// A point on the cube's surface, from a position in texels of a face that has `side` of them.
fn cubePoint(position: vec2f, face: u32, side: u32) -> vec3f {
  let p = position * (2.0 / f32(side)) - 1.0;
  let sign = select(1.0, -1.0, face % 2u == 1u);
  let onX = vec3f(sign, -p.y, -sign * p.x);
  let onY = vec3f(p.x, sign, sign * p.y);
  let onZ = vec3f(sign * p.x, -p.y, sign);
  return select(select(onZ, onY, face < 4u), onX, face < 2u);
}

// In proportion to the solid angle of a texel at that point.
fn texelWeight(point: vec3f) -> f32 {
  let inverseLength = inverseSqrt(dot(point, point));
  return square(inverseLength) * inverseLength;
}

fn quadrant(index: u32) -> vec2u {
  return vec2u(index & 1u, index >> 1u);
}

@compute @workgroup_size(8, 8)
fn project(@builtin(global_invocation_id) id: vec3u) {
  let side = textureDimensions(result).x;
  var sum = vec3f(0.0);
  for (var tap = 0u; tap < 4u; tap++) {
    let point = cubePoint(vec2f(id.xy) + 0.25 + 0.5 * vec2f(quadrant(tap)), id.z, side);
#if has(skyView)
    sum += sampleSky(skyView, atmosphere, normalize(point));
#else
    sum += samplePanorama(panorama, normalize(point), 1.0 / f32(side));
#endif
  }
  textureStore(result, id.xy, id.z, vec4f(sum / 4.0, 1.0));
}

@compute @workgroup_size(8, 8)
fn halve(@builtin(global_invocation_id) id: vec3u) {
  var sum = vec4f(0.0);
  for (var tap = 0u; tap < 4u; tap++) {
    let texel = 2u * id.xy + quadrant(tap);
    let weight = texelWeight(cubePoint(vec2f(texel) + 0.5, id.z, textureDimensions(larger).x));
    sum += weight * vec4f(textureLoad(larger, texel, id.z, 0).rgb, 1.0);
  }
  textureStore(result, id.xy, id.z, sum / sum.a);
}

// Importance samples, each from the mip whose texels fill the gap to its neighbours (Křivánek and
// Colbert 2008). A narrow lobe needs few.
fn sampleLobe(normal: vec3f, alpha: f32, count: u32) -> vec4f {
  let basis = basisAround(normal);
  let texelArea = 4.0 / square(f32(textureDimensions(cube).x));
  let texelAngle = texelArea * texelWeight(normal / maxOf(abs(normal)));
  var sum = vec4f(0.0);
  for (var index = 0u; index < count; index++) {
    let u = (f32(index) + 0.5) / f32(count);
    let cosSquared = (1.0 - u) / (1.0 + (square(alpha) - 1.0) * u);
    // Turning by the golden angle spreads the samples evenly.
    let turn = 2.39996323 * f32(index);
    let halfway = vec3f(sqrt(1.0 - cosSquared) * vec2f(cos(turn), sin(turn)), sqrt(cosSquared));
    let toLight = 2.0 * halfway.z * halfway - vec3f(0.0, 0.0, 1.0);
    let sampleAngle = 4.0 / (f32(count) * ggxDistribution(vec3f(0.0, 0.0, 1.0), halfway, alpha));
    let mip = 0.5 * log2(sampleAngle / texelAngle) + 0.5;
    let radiance = textureSampleLevel(cube, linearClamp, basis * toLight, mip).rgb;
    sum += max(toLight.z, 0.0) * vec4f(radiance, 1.0);
  }
  return sum;
}

// Every texel of the smallest mip. For a wide lobe this is exact, so even a sun leaves no blotches.
fn integrateLobe(normal: vec3f, alpha: f32) -> vec4f {
  let mip = textureNumLevels(cube) - 1u;
  let side = textureDimensions(cube, mip).x;
  var sum = vec4f(0.0);
  for (var index = 0u; index < 6u * side * side; index++) {
    let texel = vec2u(index, index / side) % side;
    let point = cubePoint(vec2f(texel) + 0.5, index / (side * side), side);
    let toLight = normalize(point);
    let facets = ggxDistribution(normal, safeNormalize(normal + toLight), alpha);
    let radiance = textureSampleLevel(cube, nearestClamp, point, f32(mip)).rgb;
    sum += facets * saturate(dot(normal, toLight)) * texelWeight(point) * vec4f(radiance, 1.0);
  }
  return sum;
}

@compute @workgroup_size(8, 8)
fn prefilter(@builtin(global_invocation_id) id: vec3u) {
  let side = textureDimensions(result).x;
  let normal = normalize(cubePoint(vec2f(id.xy) + 0.5, id.z, side));
  let alpha = max(square(roughnessOfMipShare(lobe.mipShare)), 1e-4);
  var sum: vec4f;
  if (alpha > 0.2) {
    sum = integrateLobe(normal, alpha);
  } else {
    let count = clamp(u32(alpha * 1500.0), 16u, lobe.mostSamples);
    sum = sampleLobe(normal, alpha, select(count, 1u, lobe.mipShare == 0.0));
  }
  textureStore(result, id.xy, id.z, sum / sum.a);
}
