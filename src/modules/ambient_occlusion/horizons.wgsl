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
  // Each is two slices at a right angle.
  crosses: u32,
}

var<uniform> search: Search;
var sceneDepthAttachment: texture_depth_2d;
var sceneNormal: texture_2d<f32>;
var result: texture_storage_2d<r32uint, write>;

// The point that is occluded, in view space.
struct Receiver {
  // On screen.
  center: vec2f,
  position: vec3f,
  normal: vec3f,
  toEye: vec3f,
  radius: f32,
  // The same in pixels, with y upwards.
  reach: vec2f,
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
  let tap = sampleViewPosition(sceneDepthAttachment, receiver.center + round(offset));
  let between = tap - receiver.position;
  let distanceSquared = max(dot(between, between), 1e-30);
  let inverseDistance = inverseSqrt(distanceSquared);
  let distance = distanceSquared * inverseDistance;
  let nearness = saturate((FADED - distance * (1.0 / receiver.radius)) * (1.0 / (FADED - 1.0)));
  // A tap snaps to a pixel beside the slice, where even a plane would rise above the horizon.
  // At the picture's border it can be the receiver itself, and `between` is then only rounding.
  let height = dot(between, receiver.normal) - ROUNDING * maxOf(abs(receiver.position));
  let rise = saturate(height * inverseDistance * (1.0 / FLAT) - 1.0);
  return open + (dot(between, receiver.toEye) * inverseDistance - open) * (nearness * rise);
}

// The light that arrives on one side of a slice, which spans `reach` pixels.
fn lightAlong(receiver: Receiver, reach: vec2f, normal: vec2f, open: f32, offset: f32) -> f32 {
  // Near occluders hide the most, so they get more of the steps. The first is a pixel away.
  let evenly = (vec3f(0.0, 1.0, 2.0) + offset) * (1.0 / 3.0);
  let steps = evenly * evenly + inverseSqrt(max(dot(reach, reach), 1.0));
  let horizon = maxOf(vec3f(
    horizonAt(receiver, reach * steps.x, open),
    horizonAt(receiver, reach * steps.y, open),
    horizonAt(receiver, reach * steps.z, open)));
  return lightAbove(max(horizon, open), normal);
}

// The light that is blocked in the slice that runs along `heading` on screen.
fn blockedAcross(receiver: Receiver, heading: vec2f, offset: f32) -> f32 {
  let facing = dot(receiver.normal, receiver.toEye);
  let tilt = dot(heading, receiver.toEye.xy);
  let lean = (dot(heading, receiver.normal.xy) - facing * tilt) * inverseSqrt(1.0 - tilt * tilt);
  let normal = vec2f(lean, max(facing, 1e-3));
  let open = clamp(-lean * inverseSqrt(dot(normal, normal)), -1.0, 1.0);
  // lightAbove, summed over both open horizons.
  let whole = normal.y + lean * (acos(open) - 0.5 * PI);
  let reach = receiver.reach * heading;
  return whole - lightAlong(receiver, reach, normal, open, offset) -
    lightAlong(receiver, -reach, normal * vec2f(-1.0, 1.0), -open, 1.0 - offset);
}

fn visibilityOf(receiver: Receiver, noise: vec2f) -> f32 {
  let crosses = f32(search.crosses);
  var blocked = 0.0;
  var index = 0.0;
  loop {
    let angle = (index + noise.x) * (0.5 * PI / crosses);
    let sine = sin(angle);
    let heading = vec2f(sqrt(max(1.0 - sine * sine, 0.0)), sine);
    let offsets = fract(noise.y + 0.618034 * (2.0 * index + vec2f(0.0, 1.0)));
    blocked += blockedAcross(receiver, heading, offsets.x) +
      blockedAcross(receiver, vec2f(-heading.y, heading.x), offsets.y);
    continuing {
      index += 1.0;
      break if index >= crosses;
    }
  }
  return 1.0 - blocked * (0.5 / crosses);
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
  let size = textureDimensions(result);
  if (any(id.xy >= size)) {
    return;
  }
  let pixel = pixelOfTexel(reducedGrid(size), vec2i(id.xy));
  let position = loadViewPosition(sceneDepthAttachment, pixel);
  var visibility = 1.0;
  if (!isSky(position)) {
    let extent = pixelExtentAt(-position.z);
    let radius = clamp(search.radius, 1e-12, MAX_REACH * view.size.y * extent.y);
    let receiver = Receiver(
      vec2f(pixel) + 0.5, position, normalAt(pixel, position), towardsEye(position), radius,
      radius / extent * vec2f(1.0, -1.0));
    visibility = visibilityOf(receiver, noiseAt(id.xy));
  }
  textureStore(result, id.xy, vec4u(packGuided(Guided(visibility, -position.z))));
}
