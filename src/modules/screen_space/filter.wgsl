// Averages the 5x5 texels that share out a lobe's rays between them, and blends in the last frame.
#include "weft/noise.wgsl"
#include "weft/reprojection.wgsl"
#include "weft/traced_light.wgsl"

// The last frame's share.
const PERSISTENCE = 0.88;
// How far history may lie from this frame's mean, in standard deviations of the texels.
const LEEWAY = 1.0;

var noisy: texture_2d<u32>;
var previous: texture_2d<u32>;
var<uniform> historyScale: f32;
var result: texture_storage_2d<rgba32uint, write>;

struct Estimate {
  mean: vec4f,
  deviation: vec4f,
}

// How far another texel's rays can stand for this one's.
fn likeness(own: Traced, other: Traced) -> f32 {
  let angle = min(2.0 * square(own.roughness) + 0.05, 0.9);
  return saturate(1.0 - (1.0 - dot(own.normal, other.normal)) * (2.0 / square(angle))) *
    saturate(1.0 - 5.0 * abs(own.roughness - other.roughness));
}

struct Moments {
  total: f32,
  sum: vec4f,
  squares: vec4f,
}

// What a texel's neighbours are weighed against.
struct Window {
  grid: ReducedGrid,
  own: Traced,
  plane: vec4f,
  // The weights at distances of 0, 1 and 2 texels along an axis.
  bell: vec3f,
}

fn addTap(window: Window, at: vec2i, share: f32, moments: ptr<function, Moments>) {
  let texel = clampToGrid(window.grid, at);
  let tap = loadTraced(noisy, texel);
  let weight =
    share * planeWeight(window.grid, window.plane, texel, tap.distance) * likeness(window.own, tap);
  (*moments).total += weight;
  (*moments).sum += weight * tap.light;
  (*moments).squares += weight * tap.light * tap.light;
}

fn addRow(window: Window, middle: vec2i, share: f32, moments: ptr<function, Moments>) {
  let shares = share * window.bell;
  addTap(window, middle - vec2i(2, 0), shares.z, moments);
  addTap(window, middle - vec2i(1, 0), shares.y, moments);
  addTap(window, middle, shares.x, moments);
  addTap(window, middle + vec2i(1, 0), shares.y, moments);
  addTap(window, middle + vec2i(2, 0), shares.z, moments);
}

// `blur` is the distance in texels at which a neighbour counts half.
fn neighbourhood(
  grid: ReducedGrid, center: vec2i, own: Traced, position: vec3f, blur: f32
) -> Estimate {
  let next = exp2(-1.0 / square(blur));
  // The plane is halved, since a shading normal's only roughly follows the surface.
  let plane = 0.5 * tangentPlane(grid, position, own.normal);
  let window = Window(grid, own, plane, vec3f(1.0, next, square(square(next))));
  var moments = Moments(1e-4, 1e-4 * own.light, 1e-4 * own.light * own.light);
  var y = -2;
  loop {
    let share = select(select(window.bell.z, window.bell.y, abs(y) == 1), window.bell.x, y == 0);
    addRow(window, center + vec2i(0, y), share, &moments);
    continuing {
      y++;
      break if y > 2;
    }
  }
  let mean = moments.sum / moments.total;
  return Estimate(mean, sqrt(max(moments.squares / moments.total - mean * mean, vec4f(0.0))));
}

#if has(previous)
// Where the blur fills the 5x5 texels, a bright hit shows as a square. Any 5x5 hold the whole
// lattice, so each texel takes other ones in each frame, and over time the square becomes a tent.
fn windowShift(texel: vec2u, blur: f32) -> vec2i {
  let noise = vec2f(gradientNoise(texel, view.frame), whiteNoise(texel, view.frame));
  return floorToInt2((noise - 0.5) * clamp(blur - 1.0, 0.0, 4.0) + 0.5);
}

// History only settles this frame's noise. Where the texels agree it has no room to trail.
fn blendHistory(grid: ReducedGrid, before: Reprojection, now: Estimate) -> vec4f {
  var sum = vec4f(0.0);
  var total = 0.0;
  for (var corner = 0u; corner < 4u; corner++) {
    let tap = bilinearTap(grid, before.pixel, corner);
    let old = loadTraced(previous, tap.texel);
    let weight = tap.weight * f32(showedSurface(before, old.distance));
    sum += weight * old.light;
    total += weight;
  }
  let change = sum / max(total, 1e-6) * vec4f(vec3f(historyScale), 1.0) - now.mean;
  let room = LEEWAY * now.deviation;
  return now.mean + clamp(change, -room, room) * (PERSISTENCE * saturate(4.0 * total));
}
#endif

@compute @workgroup_size(64)
fn filterLight(@builtin(global_invocation_id) id: vec3u) {
  let grid = reducedGrid(textureDimensions(result));
  let texel = vec2i(id.xy);
  if (any(texel > grid.last)) {
    return;
  }
  var own = loadTraced(noisy, texel);
  // A mirror's single ray has no noise, and the more samples make a pixel, the less blur it needs.
  let blur = 0.4 * square(own.roughness) * f32(grid.last.y + 1) * view.gradientScale;
  if (own.roughness < 0.999 * UNTRACED && blur > 0.3) {
    let position = viewPositionOfTexel(grid, texel, own.distance);
#if has(previous)
    let now = neighbourhood(grid, texel + windowShift(id.xy, blur), own, position, blur);
    let before = reproject(grid, pixelOfTexel(grid, texel), position, own.normal);
    own.light = blendHistory(grid, before, now);
#else
    own.light = neighbourhood(grid, texel, own, position, blur).mean;
#endif
  }
  textureStore(result, texel, packTraced(own));
}
