// Temporal antialiasing and upscaling. Each output pixel follows its surface back to the last
// frame, holds that colour to what the new samples allow, and adds the nearest sample. The average
// is of linear radiance, so it converges to what an offline image shows, at any exposure.
// Karis 2014, "High Quality Temporal Supersampling"; Salvi 2016, "An Excursion in Temporal
// Supersampling".
#include "neighborhood.wgsl"
#include "pixel_state.wgsl"
#include "resample.wgsl"
#include "weft/color.wgsl"
#include "weft/velocity.wgsl"

struct Taa {
  outputSize: vec2f,
  // From the last frame's pre-exposure to this one's.
  historyScale: f32,
  // The longest history, for a pixel at rest.
  restingFrames: f32,
  // A sample d output pixels away weighs exp(-falloff * d²), which averages to meanWeight.
  falloff: f32,
  meanWeight: f32,
  // The least breadth of a surface whose going is believed, at a slow pixel.
  leastBreadth: u32,
}

var<uniform> taa: Taa;
var sceneDepthAttachment: texture_depth_2d;
var motionVector: texture_2d<f32>;
var previousColor: texture_2d<f32>;
var previousState: texture_2d<u32>;
var nextColor: texture_storage_2d<$format(nextColor), write>;
var nextState: texture_storage_2d<r32uint, write>;
#if has(colorCopy)
var colorCopy: texture_storage_2d<$format(colorCopy), write>;
#endif
#if has(taaHistory)
var taaHistory: texture_storage_2d<$format(taaHistory), write>;
#endif
#if has(taaRejection)
var taaRejection: texture_storage_2d<$format(taaRejection), write>;
#endif

// In output pixels a frame. Under the first, history is not resampled. Under the second, detail
// that comes and goes is put down to jitter.
const RESTING_SPEED = 0.005;
const MOVING_SPEED = 0.1;
// Resampling loses a little detail each frame, and from this speed on the most. History is then so
// many samples of an output pixel long.
const BLURRING_SPEED = 0.5;
const MOVING_SAMPLES = 2.2;
const DEPTH_TOLERANCE = 0.02;

struct Motion {
  // In output pixels.
  travel: vec2f,
  // Of the nearest surface around the pixel.
  depth: f32,
  breadth: u32,
  // Whatever was nearer than this in the last frame, in metres, hid the surface.
  hiddenBefore: f32,
}

// A texel and its depth.
fn depthAt(texel: vec2i) -> vec3f {
  let inside = onScreen(texel);
  return vec3f(vec2f(inside), textureLoad(sceneDepthAttachment, inside, 0));
}

fn nearerOf(a: vec3f, b: vec3f) -> vec3f {
  return select(a, b, b.z > a.z);
}

// The size against which a difference in depth is judged.
fn extentAt(distance: f32) -> f32 {
  return select(distance, 2.0 * view.unprojection.y, view.orthographic != 0u);
}

// `corners` holds the depths at the ends of one diagonal, and then of the other.
fn breadthOf(nearest: f32, center: f32, corners: vec4f) -> u32 {
  let distance = linearizeDepth(nearest);
  let behind = distance + DEPTH_TOLERANCE * extentAt(distance);
  let side = min(center, min(max(corners.x, corners.y), max(corners.z, corners.w)));
  let whole = min(center, min(min(corners.x, corners.y), min(corners.z, corners.w)));
  return u32(linearizeDepth(side) < behind) + u32(linearizeDepth(whole) < behind);
}

// An edge moves with its nearer side.
fn motionAround(texel: vec2i) -> Motion {
  let center = depthAt(texel);
  let a = depthAt(texel + vec2i(-1, -1));
  let b = depthAt(texel + vec2i(1, 1));
  let c = depthAt(texel + vec2i(-1, 1));
  let d = depthAt(texel + vec2i(1, -1));
  let nearest = nearerOf(center, nearerOf(nearerOf(a, b), nearerOf(c, d)));
  let source = vec2u(nearest.xy);
  let before = projectPreviously(pointAt(source, nearest.z));
  let toPixels = taa.outputSize * vec2f(0.5, -0.5);
  var travel = velocityFrom(before.xy, source) * toPixels;
  var tolerance = DEPTH_TOLERANCE;
#if has(motionVector)
  // How the depth of a surface that moves by itself has changed is not known.
  let stored = textureLoad(motionVector, source, 0).xy * toPixels;
  tolerance = select(tolerance, 0.25, distance(stored, travel) > MOVING_SPEED);
  travel = stored;
#endif
  // A slanted surface runs both ways from the centre, and a step only one.
  let slope = min(nearest.z - center.z, max(center.z - min(min(a.z, b.z), min(c.z, d.z)), 0.0));
  let expected = linearizeDepth(select(max(before.z, 0.0) + 2.0 * slope, 0.0, nearest.z == 0.0));
  let breadth = breadthOf(nearest.z, center.z, vec4f(a.z, b.z, c.z, d.z));
  return Motion(travel, nearest.z, breadth, expected - tolerance * extentAt(expected));
}

struct Past {
  color: vec4f,
  // With no frames if the surface was not seen.
  state: PixelState,
}

fn reproject(pixel: vec2u, motion: Motion, speed: f32) -> Past {
  var past: Past;
#if has(previousColor)
  let position = vec2f(pixel) + 0.5 - motion.travel;
  let inside = clamp(position, vec2f(0.0), taa.outputSize - 0.001);
  if (speed < RESTING_SPEED) {
    past.color = textureLoad(previousColor, pixel, 0);
  } else {
    past.color = resample(previousColor, position, taa.outputSize);
  }
  past.color *= vec4f(vec3f(taa.historyScale), 1.0);
  past.state = unpackState(textureLoad(previousState, vec2u(inside), 0).x);
  let wasNearer = linearizeDepth(past.state.depth) < motion.hiddenBefore;
  let uncovered = wasNearer && past.state.breadth >= taa.leastBreadth;
  past.state.frames *= f32(!uncovered && all(position == inside));
  past.state.ridge *= select(taa.historyScale, 0.0, speed > MOVING_SPEED || past.state.frames == 0.0);
#endif
  return past;
}

// At rest, the box is the samples' whole range, and grows by any ridge that they have just missed,
// so that detail thinner than a pixel does not flicker.
fn clipToNeighborhood(color: vec4f, around: Neighborhood, ridge: f32, pace: f32) -> vec4f {
  let spread = mix(3.0, 1.5, pace) * around.deviation;
  let missed = max(1.25 * ridge - (around.most.x - around.least.x), 0.0);
  let margin = vec4f(vec3f(missed), sign(missed));
  let least = clamp(around.mean - spread, around.least, around.center);
  let most = clamp(around.mean + spread, around.center, around.most);
  return clamp(color, least - margin, most + margin);
}

struct Blend {
  color: vec4f,
  // The new sample's.
  share: f32,
}

// `offset` is the sample's, in output pixels. `blur` is 0 at rest, where this is a plain average.
// In motion history is short, so the samples around the pixel take on more of the work.
fn blend(history: vec4f, frames: f32, around: Neighborhood, offset: vec2f, blur: f32) -> Blend {
  let old = mix(history, clamp(history, around.nearLeast, around.nearMost), 0.4 * blur);
  let fresh = mix(around.center, around.interpolated, 0.7 * blur);
  // A glint that one sample catches would flash, so the brighter of the two counts for less.
  let contrast = (fresh.x - old.x) / max(abs(fresh.x) + abs(old.x), 1e-9);
  let weight = exp(-taa.falloff * dot(offset, offset)) * (1.0 - 0.4 * blur * contrast);
  let share = weight / (weight + frames * taa.meanWeight);
  return Blend(select(mix(old, fresh, share), around.interpolated, frames < 0.5), share);
}

// A store may round towards zero, which a long history would add up to a visible loss.
fn roundToHalf(color: vec4f) -> vec4f {
  return bitcast<vec4f>((bitcast<vec4u>(color) + 0x1000u) & vec4u(0xffffe000u));
}

@compute @workgroup_size(16, 8)
fn resolve(@builtin(global_invocation_id) id: vec3u) {
  let pixel = id.xy;
  if (any(vec2f(pixel) >= taa.outputSize)) {
    return;
  }
  let scale = view.size / taa.outputSize;
  let position = (vec2f(pixel) + 0.5) * scale + view.jitter * view.size * vec2f(0.5, -0.5);
  let texel = onScreen(vec2i(position));
  let offset = position - (vec2f(texel) + 0.5);
  let around = neighborhoodAt(texel, offset);
  let motion = motionAround(texel);
  let speed = length(motion.travel);
  let pace = saturate(speed / MOVING_SPEED);
  let past = reproject(pixel, motion, speed);

  let history = toYCoCg(past.color);
  let kept = clipToNeighborhood(history, around, past.state.ridge, pace);
  // History that had to be moved far is of something else, and soon gives way.
  let clipped = saturate(length((kept - history).xyz) / max(max(kept.x, history.x), 1e-9));
  let blur = saturate(speed / BLURRING_SPEED);
  let samplesPerFrame = scale.x * scale.y;
  let longest = 1.0 / mix(1.0 / taa.restingFrames, samplesPerFrame / MOVING_SAMPLES, blur);
  let frames = min(past.state.frames, longest) * (1.0 - clipped);
  let blended = blend(kept, frames, around, offset / scale, blur * samplesPerFrame);

  let faded = past.state.ridge * select(1.0, RIDGE_STEP, view.frame % 4u == 0u);
  let ridge = select(max(faded, around.ridge), 0.0, speed > MOVING_SPEED);
  // What moves by more than the jitter cannot be mistaken for it.
  let breadth = select(motion.breadth, WHOLE, speed > 1.0);
  var state = PixelState(motion.depth, breadth, ridge, frames + 1.0);
  var color = fromYCoCg(blended.color);
  if (!isFinite(around)) {
    color = textureLoad(sceneColor, texel, 0);
    state.frames = 0.0;
    state.ridge = 0.0;
  }
  color = roundToHalf(finiteColor(color));
  color.a = min(color.a, 1.0);

  textureStore(nextColor, pixel, color);
  textureStore(nextState, pixel, vec4u(packState(state)));
#if has(colorCopy)
  textureStore(colorCopy, pixel, color);
#endif
#if has(taaHistory)
  textureStore(taaHistory, pixel, finiteColor(past.color));
#endif
#if has(taaRejection)
  let dropped = past.state.frames == 0.0;
  let shown = select(vec3f(0.0, clipped, blended.share), vec3f(1.0, 0.0, 1.0), dropped);
  textureStore(taaRejection, pixel, finiteColor(vec4f(shown, 1.0)));
#endif
}
