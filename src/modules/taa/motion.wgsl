// How a quad has moved since the last frame, and what could have hidden it then.
#include "quad.wgsl"
#include "quad_state.wgsl"
#include "weft/velocity.wgsl"

var sceneDepthAttachment: texture_depth_2d;
var motionVector: texture_2d<f32>;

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

// A sample's position and depth.
fn depthAt(quad: Quad, x: f32, y: f32) -> vec3f {
  let position = samplePosition(quad, vec2f(x, y));
  let uv = position * (1.0 / view.size);
  return vec3f(position, textureSampleLevel(sceneDepthAttachment, nearestClamp, uv, 0));
}

fn nearerOf(a: vec3f, b: vec3f) -> vec3f {
  return select(a, b, b.z > a.z);
}

fn nearestOf(line: mat4x3f) -> vec3f {
  return nearerOf(nearerOf(line[0], line[1]), nearerOf(line[2], line[3]));
}

// The size against which a difference in depth is judged.
fn extentAt(distance: f32) -> f32 {
  return select(distance, 2.0 * view.unprojection.y, view.orthographic != 0u);
}

// `arms` holds the farther depth in each half of one diagonal, and then of the other.
fn breadthOf(nearest: f32, arms: vec4f) -> u32 {
  let distance = linearizeDepth(nearest);
  let behind = distance + DEPTH_TOLERANCE * extentAt(distance);
  let side = min(max(arms.x, arms.y), max(arms.z, arms.w));
  let whole = min(min(arms.x, arms.y), min(arms.z, arms.w));
  return u32(linearizeDepth(side) < behind) + u32(linearizeDepth(whole) < behind);
}

// It looks along both diagonals of the 4x4 samples. An edge moves with its nearer side.
fn motionOf(quad: Quad, outputSize: vec2f) -> Motion {
  let falling = mat4x3f(depthAt(quad, -1.0, -1.0), depthAt(quad, 0.0, 0.0),
                        depthAt(quad, 1.0, 1.0), depthAt(quad, 2.0, 2.0));
  let rising = mat4x3f(depthAt(quad, -1.0, 2.0), depthAt(quad, 0.0, 1.0),
                       depthAt(quad, 1.0, 0.0), depthAt(quad, 2.0, -1.0));
  let inner = vec4f(falling[1].z, falling[2].z, rising[1].z, rising[2].z);
  let arms = min(inner, vec4f(falling[0].z, falling[3].z, rising[0].z, rising[3].z));
  let nearest = nearerOf(nearestOf(falling), nearestOf(rising));
  let breadth = breadthOf(nearest.z, arms);
  let middle = 0.25 * (falling[1] + falling[2] + rising[1] + rising[2]);
  let source = select(nearest, middle, breadth == WHOLE);

  let before = projectPreviously(pointOnScreen(source.xy, source.z));
  let toPixels = outputSize * vec2f(0.5, -0.5);
  var travel = velocityOnScreen(before.xy, source.xy) * toPixels;
  var tolerance = DEPTH_TOLERANCE;
#if has(motionVector)
  // How the depth of a surface that moves by itself has changed is not known.
  let velocity = textureSampleLevel(motionVector, linearClamp, source.xy / view.size, 0.0).xy;
  tolerance = select(tolerance, 0.25, distance(velocity * toPixels, travel) > MOVING_SPEED);
  travel = velocity * toPixels;
#endif
  // A slanted surface runs on in both directions from the middle, and a step in only one.
  let farthest = min(min(arms.x, arms.y), min(arms.z, arms.w));
  let slope = min(nearest.z - max(max(inner.x, inner.y), max(inner.z, inner.w)),
                  min(min(inner.x, inner.y), min(inner.z, inner.w)) - farthest);
  let nearestBefore = max(before.z, 0.0) + (nearest.z - source.z) + 3.0 * slope;
  let expected = linearizeDepth(select(nearestBefore, 0.0, nearest.z == 0.0));
  let speed = length(travel);
  return Motion(
    select(travel, vec2f(0.0), speed < RESTING_SPEED),
    speed,
    select(speed * (1.0 - farthest / nearest.z), 0.0, farthest == 0.0),
    nearest.z,
    breadth,
    expected - tolerance * extentAt(expected));
}
