// Ground-truth ambient occlusion (Jimenez et al. 2016, "Practical Realtime Strategies for Accurate
// Indirect Occlusion"). It cuts the hemisphere into slices around the direction to the eye, finds
// both horizons of each in the depth buffer, and integrates the cosine between them exactly.
#include "weft/depth_normals.wgsl"
#include "weft/reduced.wgsl"

// On each side of a slice.
const STEPS = 4u;
// The share of the radius over which an occluder fades out.
const FADE = 0.4;
// Of the picture's height. Beyond it the taps would be too sparse, and mostly off screen.
const MAX_REACH = 0.3;
// The sine of the elevation below which a point belongs to the surface itself.
const FLAT = 0.03;

struct Search {
  radius: f32,
  slices: u32,
}

var<uniform> search: Search;
var sceneDepthAttachment: texture_depth_2d;
var sceneNormal: texture_2d<f32>;
var noisyOcclusion: texture_storage_2d<r32uint, write>;
var occlusionNormals: texture_storage_2d<rgba8unorm, write>;

// The point that is occluded, in view space.
struct Receiver {
  pixel: vec2i,
  position: vec3f,
  normal: vec3f,
  toEye: vec3f,
  radius: f32,
}

// The slices' turn and the steps' offset. Any 3x3 texels hold a whole lattice of them, which the
// filter then averages, and successive frames shift it by the R2 sequence.
fn noiseAt(texel: vec2u) -> vec2f {
  let cell = texel % 3u;
  let coarse = (cell.x + cell.y) % 3u;
  let index = f32(3u * coarse + (cell.x + 2u * cell.y) % 3u);
  let shift = vec2f((view.frame * vec2u(3242174889u, 2447445414u)) >> vec2u(8u)) / 16777216.0;
  return fract((index * vec2f(1.0, 4.0) + 0.5) / 9.0 + shift);
}

// The cosine-weighted light between the direction to the eye and a horizon. `normal` has its part
// towards that horizon in x, and towards the eye in y.
fn lightAbove(cosHorizon: f32, normal: vec2f) -> f32 {
  let cosine = clamp(cosHorizon, -1.0, 1.0);
  let sineSquared = 1.0 - square(cosine);
  return 0.5 * (normal.y * sineSquared + normal.x * (acos(cosine) - sqrt(sineSquared) * cosine));
}

// The light that is blocked on one side of a slice, which spans `reach` pixels.
fn blockedAlong(receiver: Receiver, reach: vec2f, normal: vec2f, offset: f32) -> f32 {
  let open = -normal.x * inverseSqrt(dot(normal, normal));
  let firstStep = reach * inverseSqrt(max(dot(reach, reach), 1.0));
  var horizon = open;
  for (var step = 0u; step < STEPS; step++) {
    // Near occluders hide the most, so they get more of the steps.
    let along = firstStep + reach * square((f32(step) + offset) / f32(STEPS));
    let tap = loadViewPosition(sceneDepthAttachment, receiver.pixel + vec2i(round(along)));
    let between = tap - receiver.position;
    let distanceSquared = max(dot(between, between), 1e-30);
    let inverseDistance = inverseSqrt(distanceSquared);
    let nearness = saturate((1.0 - distanceSquared * inverseDistance / receiver.radius) / FADE);
    // A tap snaps to a pixel beside the slice, where even a plane would rise above the horizon.
    let rise = saturate(dot(between, receiver.normal) * inverseDistance / FLAT - 1.0);
    let cosine = dot(between, receiver.toEye) * inverseDistance;
    horizon = max(horizon, mix(open, cosine, nearness * rise));
  }
  return lightAbove(open, normal) - lightAbove(horizon, normal);
}

fn visibilityOf(receiver: Receiver, noise: vec2f) -> f32 {
  let reach = receiver.radius / pixelExtentAt(-receiver.position.z) * vec2f(1.0, -1.0);
  let facing = max(dot(receiver.normal, receiver.toEye), 1e-3);
  var blocked = 0.0;
  for (var slice = 0u; slice < search.slices; slice++) {
    let angle = (f32(slice) + noise.x) * PI / f32(search.slices);
    let heading = vec3f(cos(angle), sin(angle), 0.0);
    let tangent = normalize(heading - receiver.toEye * dot(heading, receiver.toEye));
    let lean = dot(receiver.normal, tangent);
    let offset = fract(noise.y + 0.618034 * f32(slice));
    blocked += blockedAlong(receiver, reach * heading.xy, vec2f(lean, facing), offset);
    blocked += blockedAlong(receiver, -reach * heading.xy, vec2f(-lean, facing), 1.0 - offset);
  }
  return 1.0 - blocked / f32(search.slices);
}

fn normalAt(pixel: vec2i, position: vec3f) -> vec3f {
#if has(sceneNormal)
  return safeNormalize(directionToView(textureLoad(sceneNormal, pixel, 0).xyz));
#else
  return normalFromDepth(sceneDepthAttachment, pixel, position);
#endif
}

@compute @workgroup_size(16, 8)
fn searchHorizons(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(noisyOcclusion);
  if (any(id.xy >= size)) {
    return;
  }
  let pixel = pixelOfTexel(reducedGrid(size), vec2i(id.xy));
  let position = loadViewPosition(sceneDepthAttachment, pixel);
  var normal = vec3f(0.0, 0.0, 1.0);
  var visibility = 1.0;
  if (!isSky(position)) {
    normal = normalAt(pixel, position);
    let radius = clamp(search.radius, 1e-12, MAX_REACH * view.size.y * pixelExtentAt(-position.z).y);
    let receiver = Receiver(pixel, position, normal, towardsEye(position), radius);
    visibility = visibilityOf(receiver, noiseAt(id.xy));
  }
  textureStore(noisyOcclusion, id.xy, vec4u(packGuided(Guided(visibility, -position.z))));
  textureStore(occlusionNormals, id.xy, vec4f(normal * 0.5 + 0.5, 0.0));
}
