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

// A cross has four arms: both sides of one slice, and then of the other. Each vec4f below has a
// value for each arm. Their results do not wait for each other, which a CPU turns into speed.
struct Taps {
  // In pixels.
  x: vec4f,
  y: vec4f,
  depths: vec4f,
}

fn depthAt(u: f32, v: f32) -> f32 {
  return textureSampleLevel(sceneDepthAttachment, nearestClamp, vec2f(u, v), 0);
}

fn tapsAt(receiver: Receiver, offsetX: vec4f, offsetY: vec4f) -> Taps {
  let x = clamp(receiver.center.x + round(offsetX), vec4f(0.5), vec4f(view.size.x - 0.5));
  let y = clamp(receiver.center.y + round(offsetY), vec4f(0.5), vec4f(view.size.y - 0.5));
  let u = x * (1.0 / view.size.x);
  let v = y * (1.0 / view.size.y);
  return Taps(x, y, vec4f(depthAt(u.x, v.x), depthAt(u.y, v.y), depthAt(u.z, v.z), depthAt(u.w, v.w)));
}

fn fromReceiver(receiver: Receiver, taps: Taps, arm: u32) -> vec3f {
  return viewPositionOfDepth(vec2f(taps.x[arm], taps.y[arm]), taps.depths[arm]) - receiver.position;
}

// The cosines of the horizons that taps make, or `open` where they hide nothing.
fn horizonsOf(receiver: Receiver, taps: Taps, open: vec4f) -> vec4f {
  let between = transpose(mat4x3f(
    fromReceiver(receiver, taps, 0u), fromReceiver(receiver, taps, 1u),
    fromReceiver(receiver, taps, 2u), fromReceiver(receiver, taps, 3u)));
  let squared = max(between[0] * between[0] + between[1] * between[1] + between[2] * between[2], vec4f(1e-30));
  let inverse = inverseSqrt(squared);
  let nearness = saturate(FADED / (FADED - 1.0) - squared * inverse * (1.0 / ((FADED - 1.0) * receiver.radius)));
  // A tap snaps to a pixel beside the slice, where even a plane would rise above the horizon.
  // At the picture's border it can be the receiver itself, and `between` is then only rounding.
  let height = between * receiver.normal - ROUNDING * maxOf(abs(receiver.position));
  let rise = saturate(height * inverse * (1.0 / FLAT) - 1.0);
  return open + (between * receiver.toEye * inverse - open) * (nearness * rise);
}

// The light that is blocked in the slices along and across `heading` on screen. `offsets` shifts
// each one's steps.
fn blockedInCross(receiver: Receiver, heading: vec2f, offsets: vec2f) -> f32 {
  const sides = vec4f(1.0, -1.0, 1.0, -1.0);
  let slices = mat2x2f(heading, vec2f(-heading.y, heading.x));
  let reachX = (vec2f(receiver.reach.x, 0.0) * slices).xxyy * sides;
  let reachY = (vec2f(0.0, receiver.reach.y) * slices).xxyy * sides;
  // Near occluders hide the most, so they get more of the steps. The first is a pixel away.
  let pixel = inverseSqrt(max(reachX * reachX + reachY * reachY, vec4f(1.0)).xz).xxyy;
  let first = (vec4f(0.0, 1.0, 0.0, 1.0) + offsets.xxyy * sides) * (1.0 / 3.0);
  let second = first + 1.0 / 3.0;
  let third = first + 2.0 / 3.0;
  let near = tapsAt(receiver, reachX * (first * first + pixel), reachY * (first * first + pixel));
  let middle = tapsAt(receiver, reachX * (second * second + pixel), reachY * (second * second + pixel));
  let far = tapsAt(receiver, reachX * (third * third + pixel), reachY * (third * third + pixel));

  // The normal's parts along each slice and towards the eye.
  let tilt = receiver.toEye.xy * slices;
  let cosine = dot(receiver.normal, receiver.toEye);
  let lean = (receiver.normal.xy * slices - cosine * tilt) * inverseSqrt(1.0 - tilt * tilt);
  let facing = max(cosine, 1e-3);
  let open = clamp(-lean * inverseSqrt(lean * lean + facing * facing), vec2f(-1.0), vec2f(1.0));
  let opens = open.xxyy * sides;
  let found = max(max(horizonsOf(receiver, near, opens), horizonsOf(receiver, middle, opens)), horizonsOf(receiver, far, opens));
  let horizons = clamp(found, opens, vec4f(1.0));

  // The cosine-weighted light between the direction to the eye and each horizon, and all there is.
  let sinesSquared = 1.0 - horizons * horizons;
  let arriving = facing * sinesSquared + lean.xxyy * sides * (acos(horizons) - sqrt(sinesSquared) * horizons);
  let whole = facing + lean * (acos(open) - 0.5 * PI);
  return whole.x + whole.y - dot(arriving, vec4f(0.5));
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
    blocked += blockedInCross(receiver, heading, offsets);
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
