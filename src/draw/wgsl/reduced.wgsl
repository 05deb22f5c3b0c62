// Filtering and reconstructing a signal that is computed for only some of the view's pixels.
//
// Each texel of a reduced texture belongs to one pixel and keeps that pixel's linear depth. It
// counts for another point as far as it lies in that point's tangent plane, which keeps a signal
// from crossing silhouettes and creases, and from breaking up on surfaces seen edge on.
#include "weft/depth.wgsl"
#include "weft/math.wgsl"
#include "weft/samplers.wgsl"

struct ReducedGrid {
  last: vec2i,
  pixelsPerTexel: vec2f,
  // From a texel's first pixel to the one that it belongs to in this frame.
  shift: vec2f,
}

// A texel's quarters take turns, so that what is thinner than a texel is seen along all its length.
fn shiftInFrame(frame: u32, pixelsPerTexel: vec2f) -> vec2f {
  let quarter = (vec2u(frame * 2654435769u) >> vec2u(30u, 31u)) & vec2u(1u);
  return floor(vec2f(quarter) * 0.5 * pixelsPerTexel + 0.25);
}

fn reducedGrid(size: vec2u) -> ReducedGrid {
  let pixelsPerTexel = view.size / vec2f(size);
  return ReducedGrid(vec2i(size) - 1, pixelsPerTexel, shiftInFrame(view.frame, pixelsPerTexel));
}

// Where a pixel lies among the texels.
fn placeOnGrid(grid: ReducedGrid, pixel: vec2f) -> vec2f {
  return (pixel - grid.shift) * (1.0 / grid.pixelsPerTexel);
}

fn clampToGrid(grid: ReducedGrid, texel: vec2i) -> vec2i {
  return clamp(texel, vec2i(0), grid.last);
}

// Along one axis, for four texels.
fn pixelsOfTexels(texels: vec4f, pixelsPerTexel: f32) -> vec4f {
  return floor(texels * pixelsPerTexel + 0.499);
}

fn pixelOfTexel(grid: ReducedGrid, texel: vec2i) -> vec2i {
  return floorToInt2(vec2f(texel) * grid.pixelsPerTexel + (grid.shift + 0.499));
}

fn viewPositionOfTexel(grid: ReducedGrid, texel: vec2i, distance: f32) -> vec3f {
  return viewPositionAt(vec2f(pixelOfTexel(grid, texel)) + 0.5, distance);
}

// A pixel's width and height in metres.
fn pixelExtentAt(distance: f32) -> vec2f {
  return 2.0 * view.unprojection.xy / view.size * select(distance, 1.0, view.orthographic != 0u);
}

fn directionToView(inWorld: vec3f) -> vec3f {
  return (view.viewFromWorld * vec4f(inWorld, 0.0)).xyz;
}

// directionToEye in view space.
fn towardsEye(inView: vec3f) -> vec3f {
  return select(safeNormalize(-inView), vec3f(0.0, 0.0, 1.0), view.orthographic != 0u);
}

// A value in 0 to 1 and its distance, which one load from an r32uint texture gives together.
struct Guided {
  value: f32,
  distance: f32,
}

// The value takes the place of the distance's last ten bits.
fn packGuided(guided: Guided) -> u32 {
  let rounded = (bitcast<u32>(guided.distance) + 512u) & ~1023u;
  return rounded | u32(floorToInt(saturate(guided.value) * 1023.0 + 0.5));
}

fn unpackGuided(bits: u32) -> Guided {
  return Guided(f32(i32(bits & 1023u)) * (1.0 / 1023.0), bitcast<f32>(bits & ~1023u));
}

fn loadGuided(signal: texture_2d<u32>, texel: vec2i) -> Guided {
  return unpackGuided(textureLoad(signal, texel, 0).x);
}

// Four texels at once, with the pixels that they belong to.
struct GuidedFour {
  values: vec4f,
  distances: vec4f,
  columns: vec4f,
  rows: vec4f,
}

// The 2x2 texels that start at `first`, row by row. Those past the border repeat the last.
fn gatherGuided(signal: texture_2d<u32>, grid: ReducedGrid, first: vec2f) -> GuidedFour {
  let last = vec2f(grid.last);
  let bits = textureGather(0, signal, nearestClamp, (first + 1.0) * (1.0 / (last + 1.0))).wzxy;
  let texels = clamp(first.xyxy + vec4f(0.0, 0.0, 1.0, 1.0), vec4f(0.0), last.xyxy);
  return GuidedFour(
    vec4f(vec4i(bits & vec4u(1023u))) * (1.0 / 1023.0),
    bitcast<vec4f>(bits & vec4u(~1023u)),
    pixelsOfTexels(texels.xzxz, grid.pixelsPerTexel.x) + grid.shift.x,
    pixelsOfTexels(texels.yyww, grid.pixelsPerTexel.y) + grid.shift.y);
}

// How far a curved surface may leave its plane by the next texel, and what packing loses.
fn toleranceAt(grid: ReducedGrid, distance: f32) -> f32 {
  return 0.5 * pixelExtentAt(distance).y * grid.pixelsPerTexel.y + 2e-4 * abs(distance);
}

// A tangent plane for planeWeight, from a position and normal in view space. It has the projection
// folded in, so that a tap costs little, and it measures heights in tolerances.
fn tangentPlane(grid: ReducedGrid, position: vec3f, normal: vec3f) -> vec4f {
  let perPixel = normal.xy * pixelExtentAt(1.0) * vec2f(1.0, -1.0);
  let atFirstPixel = dot(normal.xy, viewPositionAt(vec2f(0.5), 1.0).xy);
  let shift = select(vec2f(atFirstPixel, 0.0), vec2f(0.0, atFirstPixel), view.orthographic != 0u);
  let plane = vec4f(perPixel, shift - vec2f(normal.z, dot(normal, position)));
  return plane * (1.0 / toleranceAt(grid, -position.z));
}

// 1 in the plane and never quite 0, so that where no texel fits, the closest one counts most.
fn planeWeights(plane: vec4f, four: GuidedFour) -> vec4f {
  let spread = select(four.distances, vec4f(1.0), view.orthographic != 0u);
  let across = (plane.x * four.columns + plane.y * four.rows) * spread;
  let heights = min(abs(across + plane.z * four.distances + plane.w), vec4f(1e4));
  return 1.0 / (1.0 + (heights * heights) * (heights * heights));
}

fn planeWeight(grid: ReducedGrid, plane: vec4f, texel: vec2i, distance: f32) -> f32 {
  let pixel = vec2f(pixelOfTexel(grid, texel));
  return planeWeights(plane, GuidedFour(vec4f(), vec4f(distance), pixel.xxxx, pixel.yyyy)).x;
}

// Of 2x2 texels, row by row. One with no share still stands in when the others belong to another
// surface.
fn bilinearWeights(between: vec2f) -> vec4f {
  let shares = vec4f(1.0 - between, between);
  return shares.xzxz * shares.yyww + 1e-3;
}

struct BilinearTap {
  texel: vec2i,
  weight: f32,
}

// One of the four texels around a pixel, which need not be a whole one.
fn bilinearTap(grid: ReducedGrid, pixel: vec2f, corner: u32) -> BilinearTap {
  let at = placeOnGrid(grid, pixel);
  let offset = vec2u(corner & 1u, corner >> 1u);
  let between = at - floor(at);
  let weight = bilinearWeights(select(between, 1.0 - between, offset == vec2u(1u))).x;
  return BilinearTap(clampToGrid(grid, floorToInt2(at) + vec2i(offset)), weight);
}

// The signal at a pixel whose surface has this position and normal in view space.
fn upsampleGuided(signal: texture_2d<u32>, pixel: vec2u, position: vec3f, normal: vec3f) -> f32 {
  let grid = reducedGrid(textureDimensions(signal));
  let at = placeOnGrid(grid, vec2f(pixel));
  let four = gatherGuided(signal, grid, floor(at));
  if (all(four.values == four.values.xxxx)) {
    return four.values.x;
  }
  let weights =
    bilinearWeights(at - floor(at)) * planeWeights(tangentPlane(grid, position, normal), four);
  return dot(weights, four.values) / dot(weights, vec4f(1.0));
}
