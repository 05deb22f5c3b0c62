// Percentage-closer soft shadows (Fernando 2005) in one layer of a depth array. Each texel is
// compared with the receiver's own plane (Isidoro 2006), so the bias is a fraction of a texel
// however wide the filter is.
//
// Under either projection, a plane's stored depth is linear across the map, and a penumbra's
// width is proportional to the blocker's stored depth less the receiver's.
#include "weft/math.wgsl"
#include "weft/samplers.wgsl"

// In texels. The least radius hides the texels' steps, and more would blur small things' shadows.
const LEAST_FILTER_RADIUS = 1.5;
const MOST_FILTER_RADIUS = 160.0;
const GOLDEN_TURN = mat2x2f(-0.73736888, 0.67549029, -0.67549029, -0.73736888);
// From a corner to the texels that a gather returns.
const GATHERED_X = vec4f(-0.5, 0.5, 0.5, -0.5);
const GATHERED_Y = vec4f(0.5, 0.5, -0.5, -0.5);

// A receiver as a map sees it.
struct MapPoint {
  // In texels from the map's top left.
  position: vec2f,
  // Stored depth, with the bias, and its change for each texel.
  depth: f32,
  slope: vec2f,
  // The stored depth of one texel's width.
  depthPerTexel: f32,
  layer: u32,
  side: f32,
  // A penumbra's radius in texels for each unit of stored depth, and the most that it can be.
  spread: f32,
  searchRadius: f32,
}

fn riseTo(point: MapPoint, position: vec2f) -> f32 {
  return dot(point.slope, position - point.position);
}

// How far the texel at an offset stands above both the receiver and its plane. Downhill the plane
// alone would not do: it may run into the ground, which shades nothing above itself.
fn heightAt(maps: texture_depth_2d_array, point: MapPoint, offset: vec2f) -> f32 {
  let texel = floor(clamp(point.position + offset, vec2f(0.0), vec2f(point.side - 1.0)));
  let plane = point.depth + max(riseTo(point, texel + 0.5), 0.0);
  return textureSampleLevel(maps, nearestClamp, (texel + 0.5) / point.side, point.layer, 0) - plane;
}

// The same for the four texels around a corner between them, in the order of a gather.
fn heightsAround(maps: texture_depth_2d_array, point: MapPoint, corner: vec2f) -> vec4f {
  let rise = riseTo(point, corner) + GATHERED_X * point.slope.x + GATHERED_Y * point.slope.y;
  let plane = point.depth + max(rise, vec4f(0.0));
  return textureGather(maps, nearestClamp, corner * (1.0 / point.side), point.layer) - plane;
}

// The four texels around an offset, and their bilinear weights.
struct Quad {
  heights: vec4f,
  weights: vec4f,
}

fn bilinearWeightsAt(fromCorner: vec2f) -> vec4f {
  return (0.5 + 2.0 * GATHERED_X * fromCorner.x) * (0.5 + 2.0 * GATHERED_Y * fromCorner.y);
}

fn quadAt(maps: texture_depth_2d_array, point: MapPoint, offset: vec2f) -> Quad {
  let position = clamp(point.position + offset, vec2f(0.5), vec2f(point.side - 0.51));
  let corner = floor(position + 0.5);
  return Quad(heightsAround(maps, point, corner), bilinearWeightsAt(position - corner));
}

fn blockedShareOf(quad: Quad) -> f32 {
  return dot(quad.weights, vec4f(quad.heights > vec4f(0.0)));
}

// How many of the texels block the light, and the sum of their heights.
fn tallyBlockers(heights: vec4f) -> vec2f {
  let blocks = vec4f(heights > vec4f(0.0));
  return vec2f(dot(blocks, blocks), dot(blocks, heights));
}

// Most pixels are far from any shadow's edge. Neighbours can find that out together, with one tap
// each, if the picture is an average of many and so takes few rings.
fn poolsSearches(mostRings: u32) -> bool {
#if SUBGROUPS
  return mostRings <= 3u;
#else
  return false;
#endif
}

fn anyNeighbor(found: bool) -> bool {
#if SUBGROUPS
  return subgroupAny(found);
#else
  return found;
#endif
}

// A point in the outer part of the unit disc. Neighbouring pixels' noise spreads them around it.
fn probeOffset(noise: f32) -> vec2f {
  let along = abs(4.0 * noise - 2.0) - 1.0;
  let direction = normalize(vec2f(along, (1.0 - abs(along)) * select(1.0, -1.0, noise < 0.5)));
  return direction * min(0.4 + fract(noise * 11.0), 1.0);
}

// In a corner the blocker comes down to the receiver, and a wide filter would see past its end.
fn leastRadiusFor(point: MapPoint, overhead: vec2f, blockers: vec2f) -> f32 {
  let nearest = select(blockers, overhead, overhead.x > 0.0);
  let closing = 2.0 * point.depthPerTexel + length(point.slope);
  return clamp(nearest.y / (max(nearest.x, 1.0) * closing) - 0.5, 0.0, LEAST_FILTER_RADIUS);
}

// Where no penumbra can be wider than the least filter, it takes no search and no noise: the 4x4
// texels around the point get the weights 1, 2, 1, shifted bilinearly.
fn filterNarrowly(maps: texture_depth_2d_array, point: MapPoint) -> f32 {
  let corner = floor(point.position + 0.5);
  let a = heightsAround(maps, point, corner + vec2f(-1.0, 1.0));
  let b = heightsAround(maps, point, corner + vec2f(1.0, 1.0));
  let c = heightsAround(maps, point, corner + vec2f(1.0, -1.0));
  let d = heightsAround(maps, point, corner + vec2f(-1.0, -1.0));
  let blockers = tallyBlockers(a) + tallyBlockers(b) + tallyBlockers(c) + tallyBlockers(d);
  if (blockers.x == 0.0 || blockers.x == 16.0) {
    return f32(blockers.x == 0.0);
  }
  let within = point.position - corner;
  let x = 0.25 * (vec4f(0.5, 1.5, 1.5, 0.5) + vec4f(-1.0, -1.0, 1.0, 1.0) * within.x);
  let y = 0.25 * (vec4f(0.5, 1.5, 1.5, 0.5) + vec4f(-1.0, -1.0, 1.0, 1.0) * within.y);
  let wide = blockedShareOf(Quad(a, x.xyyx * y.wwzz)) + blockedShareOf(Quad(b, x.zwwz * y.wwzz)) +
    blockedShareOf(Quad(c, x.zwwz * y.yyxx)) + blockedShareOf(Quad(d, x.xyyx * y.yyxx));
  let overhead = Quad(vec4f(a.z, b.w, c.x, d.y), bilinearWeightsAt(within));
  let radius = leastRadiusFor(point, tallyBlockers(overhead.heights), blockers);
  return saturate(1.0 - mix(blockedShareOf(overhead), wide, square(radius * (1.0 / LEAST_FILTER_RADIUS))));
}

// The share of the light that arrives. Taps come in rings of four, turned by `noise`, and there are
// more rings the wider the penumbra is.
fn filterShadow(maps: texture_depth_2d_array, point: MapPoint, noise: f32, mostRings: u32) -> f32 {
  if (point.searchRadius <= LEAST_FILTER_RADIUS) {
    return filterNarrowly(maps, point);
  }
  let searchRadius = min(point.searchRadius, MOST_FILTER_RADIUS) + LEAST_FILTER_RADIUS;
  let overhead = tallyBlockers(quadAt(maps, point, vec2f(0.0)).heights);
  if (poolsSearches(mostRings)) {
    let isBlocked = heightAt(maps, point, probeOffset(noise) * searchRadius) > 0.0;
    if (!anyNeighbor(overhead.x != select(0.0, 4.0, isBlocked))) {
      return f32(!isBlocked);
    }
  }
  let turn = normalize(vec2f(1.0 - noise, noise));
  // Every pixel searches, so a small budget gets one ring for as long as it can.
  let searchRings = min(ceil(searchRadius * square(f32(mostRings) / 10.0)), f32(mostRings));
  var blockers = overhead;
  var arm = turn;
  for (var ring = searchRings; ring > 0.0; ring -= 1.0) {
    let a = arm * (searchRadius * ring / searchRings);
    let b = vec2f(-a.y, a.x);
    blockers += tallyBlockers(vec4f(
      heightAt(maps, point, a), heightAt(maps, point, b),
      heightAt(maps, point, -a), heightAt(maps, point, -b)));
    arm = GOLDEN_TURN * arm;
  }
  if (blockers.x == 0.0 || blockers.x == 4.0 * (searchRings + 1.0)) {
    return f32(blockers.x == 0.0);
  }

  let least = leastRadiusFor(point, overhead, blockers);
  let radius = clamp(point.spread * blockers.y / blockers.x, least, searchRadius);
  let rings = clamp(ceil(radius * f32(mostRings) / 6.0), 1.0, f32(mostRings));
  let stagger = fract(noise * 7.0);
  var blocked = 0.0;
  arm = turn;
  for (var ring = 0.0; ring < rings; ring += 1.0) {
    let a = arm * (radius * sqrt((ring + stagger) / rings));
    let b = vec2f(-a.y, a.x);
    blocked += blockedShareOf(quadAt(maps, point, a)) + blockedShareOf(quadAt(maps, point, b)) +
      blockedShareOf(quadAt(maps, point, -a)) + blockedShareOf(quadAt(maps, point, -b));
    arm = GOLDEN_TURN * arm;
  }
  return saturate(1.0 - blocked / (4.0 * rings));
}
