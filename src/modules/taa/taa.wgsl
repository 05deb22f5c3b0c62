// Temporal antialiasing and upscaling. Each output pixel follows its surface back to the last
// frame, holds that colour to what the new samples allow, and adds the nearest sample. The average
// is of linear radiance, so it converges to what an offline image shows, at any exposure.
// Karis 2014, "High Quality Temporal Supersampling"; Salvi 2016, "An Excursion in Temporal
// Supersampling".
#include "motion.wgsl"
#include "neighborhood.wgsl"
#include "resample.wgsl"
#include "weft/color.wgsl"

struct Taa {
  outputSize: vec2f,
  // From the units of history to this frame's.
  historyScale: f32,
  // The longest history, for a pixel at rest.
  restingFrames: f32,
  // A sample d output pixels away weighs exp(-falloff * d²), which averages to meanWeight.
  falloff: f32,
  meanWeight: f32,
  // The least breadth of a surface whose going is believed, at a slow pixel.
  leastBreadth: u32,
  // What this frame adds to the age of ridges.
  ridgeAgeing: u32,
}

var<uniform> taa: Taa;
var reactiveMask: texture_2d<f32>;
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

// Resampling loses a little detail each frame, and from this speed on the most. History is then so
// many samples of an output pixel long.
const BLURRING_SPEED = 0.5;
const MOVING_SAMPLES = 2.2;
// A ridge that has not come back by this age has gone.
const RIDGE_LIFE = 5u;
// The share by which an even area must change in one frame to count as lit anew, and the
// history that it must have had. A shorter one may just have caught a wire.
const RELIT = 0.05;
const SETTLED_FRAMES = 10.0;

struct Past {
  colors: mat4x4f,
  // With no frames if the surface was not seen.
  state: QuadState,
}

#if has(previousColor)
fn framesTowards(quad: Quad, side: vec2f) -> vec4u {
  let uv = 0.5 * (quad.center + side) / vec2f(textureDimensions(previousState));
  return textureGather(0, previousState, nearestClamp, uv) & vec4u(FRAMES_MASK);
}

// Old light on an edge fits in the box of the new samples. Only the even areas beside it can tell.
fn isBesideRelit(quad: Quad) -> bool {
  let falling = min(framesTowards(quad, vec2f(-1.0)), framesTowards(quad, vec2f(1.0)));
  let rising = min(framesTowards(quad, vec2f(-1.0, 1.0)), framesTowards(quad, vec2f(1.0, -1.0)));
  return any(min(falling, rising) == vec4u(0u));
}
#endif

fn reproject(quad: Quad, motion: Motion) -> Past {
  var past: Past;
#if has(previousColor)
  let position = clamp(quad.center - motion.travel, vec2f(0.0), taa.outputSize - 0.5);
  past.state = unpackState(textureLoad(previousState, floorToInt2(0.5 * position), 0).x);
  past.colors = resample(previousColor, taa.outputSize, quad, motion.travel);
  let wasNearer = linearizeDepth(past.state.depth) < motion.hiddenBefore;
  var uncovered = wasNearer && past.state.breadth >= taa.leastBreadth;
#if has(motionVector) || has(quadMotion)
  if (uncovered && past.state.breadth == 0u) {
    uncovered = nearestFarAround(quad) >= motion.hiddenBefore;
  }
#endif
  var isRelit = false;
  if (motion.speed < MOVING_SPEED) {
    isRelit = isBesideRelit(quad);
  }
  let keepsRidge = motion.speed < MOVING_SPEED && !uncovered && !isRelit;
  // Next to nothing, since with none a pixel would start from a blur of the samples around it.
  past.state.frames = select(past.state.frames, 0.002, isRelit) * f32(!uncovered);
  past.state.ridge *= select(0.0, taa.historyScale, keepsRidge);
#endif
  return past;
}

// How far the pixels of a quad may rely on their history.
struct Trust {
  frames: f32,
  ridge: f32,
  travel: vec2f,
  // 0 at rest, where history is a plain average. In motion it is short, so the samples around each
  // pixel take on more of the work.
  blur: f32,
  // How far history is drawn into the range of the four samples around each pixel.
  tightness: f32,
}

// The far side of an edge has followed the near one, so its history is off by the parallax.
fn trustIn(state: QuadState, quad: Quad, motion: Motion) -> Trust {
  let pace = motion.speed / BLURRING_SPEED;
  let samplesPerFrame = quad.scale.x * quad.scale.y;
  let briefest = samplesPerFrame / MOVING_SAMPLES * (1.0 + 0.3 * motion.parallax);
  var frames = min(state.frames, 1.0 / mix(1.0 / taa.restingFrames, briefest, saturate(pace)));
#if has(reactiveMask)
  frames *= saturate(1.0 - texelAt(reactiveMask, quad.position, view.size).r);
#endif
  return Trust(
    frames,
    state.ridge,
    motion.travel,
    saturate(pace) * samplesPerFrame,
    min(0.4 * saturate(2.0 * pace) + 0.3 * motion.parallax, 1.0) * samplesPerFrame);
}

struct Blend {
  color: vec4f,
  isFresh: bool,
  // History was far from samples that agree.
  isRelit: bool,
  // How far history had to be moved, from 0 to 1.
  clipped: f32,
  // The new sample's.
  share: f32,
}

fn lerp(a: vec4f, b: vec4f, t: f32) -> vec4f {
  return a + (b - a) * t;
}

// The box is the samples' range. At rest it grows by any ridge that they have just missed, so that
// detail thinner than a pixel does not flicker.
fn clipToBox(color: vec4f, least: vec4f, most: vec4f, ridge: f32) -> vec4f {
  let missed = max(ridge - lumaOf(most - least), 0.0);
  let margin = vec4f(vec3f(missed), f32(missed > 0.0));
  return clamp(color, least - margin, most + margin);
}

fn blend(history: vec4f, trust: Trust, quad: Quad, around: Neighborhood, index: u32) -> Blend {
  let corner = cornerOf(index);
  let before = pixelOf(quad, corner) - trust.travel;
  let isFresh = trust.frames == 0.0 || any(before < vec2f(0.0)) || any(before > taa.outputSize);
  let steps = stepsToPixel(quad, corner);
  // The first pixel always lies before the third sample.
  let isSecond = steps * corner >= vec2f(1.0);
  let near = nearFour(around, isSecond);
  let between = steps - vec2f(isSecond);
  let offset = between - round(between);
  // At rest this picks the nearest sample, and with no history it is bilinear.
  let t = between - offset * select(1.0 - 0.65 * trust.blur, 0.0, isFresh);
  let fresh = lerp(lerp(near[0], near[1], t.x), lerp(near[2], near[3], t.x), t.y);

  let found = history * vec4f(vec3f(taa.historyScale), 1.0);
  let kept = clipToBox(found, around.least[index], around.most[index], trust.ridge);
  let old = lerp(kept, clamp(kept, leastOf(near), mostOf(near)), trust.tightness);
  // History that had to be moved far is of something else, and soon gives way.
  let change = lumaOf(abs(kept - found));
  let moved = change / (abs(lumaOf(max(kept, found))) + 1e-9);
  let clipped = select(min(moved, 1.0), 1.0, isFresh);
  let isEven = lumaOf(around.most[index] - around.least[index]) < 0.25 * change;
  let isRelit = !isFresh && isEven && moved > RELIT;
  // A glint that one sample catches would flash, so the brighter of the two counts for less.
  let lumas = vec2f(lumaOf(fresh), lumaOf(old));
  let contrast = (lumas.x - lumas.y) / (abs(lumas.x) + abs(lumas.y) + 1e-9);
  let away = offset / quad.scale;
  let weight = exp(-taa.falloff * dot(away, away)) * (1.0 - 0.4 * trust.blur * contrast);
  let frames = trust.frames * (1.0 - clipped);
  let share = weight / (weight + frames * taa.meanWeight);
  return Blend(lerp(old, fresh, share), isFresh, isRelit, clipped, share);
}

// A store may round towards zero, which a long history would add up to a visible loss.
fn roundToHalf(color: vec4f) -> vec4f {
  return bitcast<vec4f>((bitcast<vec4u>(color) + 0x1000u) & vec4u(0xffffe000u));
}

fn resolvePixel(
  history: vec4f, trust: Trust, quad: Quad, around: Neighborhood, index: u32
) -> Blend {
  let position = pixelOf(quad, cornerOf(index));
  let blended = blend(history, trust, quad, around, index);
  var color = blended.color;
  if (!around.isFinite) {
    color = texelAt(sceneColor, position, taa.outputSize);
  }
  color = roundToHalf(finiteColor(color));
  color.a = min(color.a, 1.0);
  if (all(position < taa.outputSize)) {
    let pixel = floorToInt2(position);
    textureStore(nextColor, pixel, color);
#if has(colorCopy)
    textureStore(colorCopy, pixel, color);
#endif
#if has(taaHistory)
    textureStore(taaHistory, pixel, finiteColor(history * vec4f(vec3f(taa.historyScale), 1.0)));
#endif
#if has(taaRejection)
    let shown = vec3f(f32(blended.isFresh), blended.clipped * f32(!blended.isFresh), blended.share);
    textureStore(taaRejection, pixel, finiteColor(vec4f(shown, 1.0)));
#endif
  }
  return blended;
}

@compute @workgroup_size(64)
fn resolve(@builtin(global_invocation_id) id: vec3u) {
  if (any(vec2f(2u * id.xy) >= taa.outputSize)) {
    return;
  }
  let quad = quadAt(id.xy, view.size / taa.outputSize);
  let motion = motionOf(quad, taa.outputSize);
  let past = reproject(quad, motion);
  let around = neighborhoodOf(quad);
  let trust = trustIn(past.state, quad, motion);
  let a = resolvePixel(past.colors[0], trust, quad, around, 0u);
  let b = resolvePixel(past.colors[1], trust, quad, around, 1u);
  let c = resolvePixel(past.colors[2], trust, quad, around, 2u);
  let d = resolvePixel(past.colors[3], trust, quad, around, 3u);

  let isSlow = motion.speed < MOVING_SPEED;
  let age = past.state.ridgeAge + taa.ridgeAgeing;
  let remembered = select(0.0, past.state.ridge, age < RIDGE_LIFE);
  let clipped = 0.25 * (a.clipped + b.clipped + c.clipped + d.clipped);
  let isSettled = isSlow && trust.frames >= SETTLED_FRAMES;
  let isRelit = isSettled && a.isRelit && b.isRelit && c.isRelit && d.isRelit;
  let state = QuadState(
    motion.depth,
    // What moves by more than the jitter cannot be mistaken for it.
    select(motion.breadth, WHOLE, motion.speed > 1.0),
    select(0.0, max(remembered, around.ridge), isSlow),
    select(age, 0u, max(around.ridge, 0.0) >= 0.4 * remembered),
    select(trust.frames * (1.0 - clipped) + 1.0, 0.0, isRelit));
  textureStore(nextState, id.xy, vec4u(select(0u, packState(state), around.isFinite)));
}
