// Ground-truth ambient occlusion (Jimenez et al. 2016, "Practical Realtime Strategies for Accurate
// Indirect Occlusion"). It cuts the hemisphere into slices around the direction to the eye, finds
// both horizons of each in the depth buffer, and integrates the cosine between them exactly.
#include "weft/depth_normals.wgsl"
#include "weft/reduced.wgsl"

// A tap counts fully within the radius, and not at all this many radii away. One that is a little
// too far stands for the part of its surface that the sparse taps stepped over.
const FADED = 1.8;
// Of the picture's height. Beyond it the taps would be too sparse, and mostly off screen.
const MAX_REACH = 0.3;
// The sine of the elevation below which a point belongs to the surface itself.
const FLAT = 0.03;
// What rounding may add to a position, as a share of its distance.
const ROUNDING = 2e-6;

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

// The cosine of the horizon that one tap makes, or `open` if it hides nothing.
fn horizonAt(receiver: Receiver, offset: vec2f, open: f32) -> f32 {
  let tap = loadViewPosition(sceneDepthAttachment, receiver.pixel + vec2i(round(offset)));
  let between = tap - receiver.position;
  let distanceSquared = max(dot(between, between), 1e-30);
  let inverseDistance = inverseSqrt(distanceSquared);
  let distance = distanceSquared * inverseDistance;
  let nearness = saturate((FADED - distance * (1.0 / receiver.radius)) * (1.0 / (FADED - 1.0)));
  // A tap snaps to a pixel beside the slice, where even a plane would rise above the horizon.
  // At the picture's border it can be the receiver itself, and `between` is then only rounding.
  let height = dot(between, receiver.normal) - ROUNDING * maxOf(abs(receiver.position));
  let rise = saturate(height * inverseDistance * (1.0 / FLAT) - 1.0);
  return mix(open, dot(between, receiver.toEye) * inverseDistance, nearness * rise);
}

// The light that is blocked on one side of a slice, which spans `reach` pixels.
fn blockedAlong(receiver: Receiver, reach: vec2f, normal: vec2f, offset: f32) -> f32 {
  let open = -normal.x * inverseSqrt(dot(normal, normal));
  // Near occluders hide the most, so they get more of the steps. The first is a pixel away.
  let evenly = (vec3f(0.0, 1.0, 2.0) + offset) / 3.0;
  let steps = evenly * evenly + inverseSqrt(max(dot(reach, reach), 1.0));
  let horizon = maxOf(vec3f(
    horizonAt(receiver, reach * steps.x, open),
    horizonAt(receiver, reach * steps.y, open),
    horizonAt(receiver, reach * steps.z, open)));
  return lightAbove(open, normal) - lightAbove(max(horizon, open), normal);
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
    let limit = MAX_REACH * view.size.y * pixelExtentAt(-position.z).y;
    let radius = clamp(search.radius, 1e-12, limit);
    let receiver = Receiver(pixel, position, normal, towardsEye(position), radius);
    visibility = visibilityOf(receiver, noiseAt(id.xy));
  }
  textureStore(noisyOcclusion, id.xy, vec4u(packGuided(Guided(visibility, -position.z))));
  textureStore(occlusionNormals, id.xy, vec4f(normal * 0.5 + 0.5, 0.0));
}
