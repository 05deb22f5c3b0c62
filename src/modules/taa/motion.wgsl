// How a quad has moved since the last frame, and what could have hidden it then.
#include "quad.wgsl"
#include "quad_state.wgsl"
#include "weft/stored_velocity.wgsl"

var sceneDepthAttachment: texture_depth_2d;

const DEPTH_TOLERANCE = 0.02;
// In output pixels a frame. Under the first, history is not resampled. Under the second, detail
// that comes and goes is put down to jitter.
const RESTING_SPEED = 0.005;
const MOVING_SPEED = 0.1;

struct Motion {
  // In output pixels.
  travel: vec2f,
  speed: f32,
  // How much less the farthest surface around the quad has moved, if the camera slides. It is 0
  // for the sky, which is too smooth for that to show.
  parallax: f32,
  // Of the nearest surface around the quad.
  depth: f32,
  breadth: u32,
  // Whatever was nearer than this in the last frame, in metres, hid the surface.
  hiddenBefore: f32,
}

// The depths of the 2x2 samples around a corner between them. textureGather starts at the lower
// left and goes anticlockwise.
fn depthsAround(corner: vec2f) -> vec4f {
  return textureGather(sceneDepthAttachment, nearestClamp, corner * (1.0 / view.size));
}

// Towards the greatest of four values in that order.
fn towardsGreatest(four: vec4f) -> vec2f {
  let isBelow = max(four.x, four.y) > max(four.z, four.w);
  let isRight = select(four.z > four.w, four.y > four.x, isBelow);
  return select(vec2f(-1.0), vec2f(1.0), vec2(isRight, isBelow));
}

fn leastIn(four: vec4f) -> f32 {
  return min(min(four.x, four.y), min(four.z, four.w));
}

fn mostIn(four: vec4f) -> f32 {
  return max(max(four.x, four.y), max(four.z, four.w));
}

// The size against which a difference in depth is judged.
fn extentAt(distance: f32) -> f32 {
  return select(distance, 2.0 * view.unprojection.y, view.orthographic != 0u);
}

// `farthest` holds a depth for each quarter of the samples.
fn breadthOf(nearest: f32, farthest: vec4f) -> u32 {
  let distance = linearizeDepth(nearest);
  let behind = distance + DEPTH_TOLERANCE * extentAt(distance);
  let side = min(max(farthest.x, farthest.z), max(farthest.y, farthest.w));
  return u32(linearizeDepth(side) < behind) + u32(linearizeDepth(leastIn(farthest)) < behind);
}

// In metres, among 6x6 samples. A rim that jitter has moved away from the quad is still there.
fn nearestFarAround(quad: Quad) -> f32 {
  var nearest = 0.0;
  for (var block = 0; block < 9; block++) {
    let steps = 2.0 * vec2f(vec2i(block % 3, block / 3)) - 1.5;
    nearest = max(nearest, mostIn(depthsAround(samplePosition(quad, steps))));
  }
  return linearizeDepth(nearest);
}

// An edge moves with its nearer side.
fn motionOf(quad: Quad, outputSize: vec2f) -> Motion {
  let middle = samplePosition(quad, vec2f(0.5));
  let a = depthsAround(middle + vec2f(-1.0, 1.0));
  let b = depthsAround(middle + vec2f(1.0, 1.0));
  let c = depthsAround(middle + vec2f(1.0, -1.0));
  let d = depthsAround(middle + vec2f(-1.0, -1.0));
  let inner = vec4f(a.z, b.w, c.x, d.y);
  let nearestInEach = vec4f(mostIn(a), mostIn(b), mostIn(c), mostIn(d));
  let farthestInEach = vec4f(leastIn(a), leastIn(b), leastIn(c), leastIn(d));
  let nearest = mostIn(nearestInEach);
  let farthest = leastIn(farthestInEach);
  let breadth = breadthOf(nearest, farthestInEach);
  let depth = select(nearest, dot(inner, vec4f(0.25)), breadth == WHOLE);

  let before = projectPreviously(pointOnScreen(middle, depth));
  let toPixels = outputSize * vec2f(0.5, -0.5);
  let atRest = velocityOnScreen(before.xy, middle);
  var travel = atRest * toPixels;
  var tolerance = DEPTH_TOLERANCE;
#if has(motionVector) || has(quadMotion)
  let quarter = towardsGreatest(nearestInEach);
  let isAfter = quarter > vec2f(0.0);
  let within = select(select(d, c, isAfter.x), select(a, b, isAfter.x), isAfter.y);
  let source = middle + quarter + 0.5 * towardsGreatest(within);
  let velocity = storedVelocityOr(atRest, source);
  // How the depth of a surface that moves by itself has changed is not known.
  tolerance = select(tolerance, 0.25, distance(velocity * toPixels, travel) > MOVING_SPEED);
  travel = velocity * toPixels;
#endif
  // A slanted surface runs on in both directions from the middle, and a step in only one.
  let slope = min(nearest - mostIn(inner), leastIn(inner) - farthest);
  let nearestBefore = max(before.z, 0.0) + (nearest - depth) + 3.0 * slope;
  let expected = linearizeDepth(select(nearestBefore, 0.0, nearest == 0.0));
  let speed = length(travel);
  return Motion(
    select(travel, vec2f(0.0), speed < RESTING_SPEED),
    speed,
    select(speed * (1.0 - farthest / nearest), 0.0, farthest == 0.0),
    nearest,
    breadth,
    expected - tolerance * extentAt(expected));
}
