// Averages the 3x3 texels that share out the search between them, and blends in the last frame.
#include "weft/reduced.wgsl"
#include "weft/reprojection.wgsl"

// The last frame's share.
const PERSISTENCE = 0.8;
// How far history may lie from this frame's mean, in standard deviations of the nine texels.
const LEEWAY = 0.35;

var noisyOcclusion: texture_2d<u32>;
var occlusionNormals: texture_2d<f32>;
var previousOcclusion: texture_2d<u32>;
var result: texture_storage_2d<r32uint, write>;

// A texel's weight, and its first two moments.
fn momentsAt(grid: ReducedGrid, plane: vec4f, place: vec2i) -> vec3f {
  let texel = clampToGrid(grid, place);
  let tap = loadGuided(noisyOcclusion, texel);
  return planeWeight(grid, plane, texel, tap.distance) * vec3f(1.0, tap.value, square(tap.value));
}

fn momentsAcross(grid: ReducedGrid, plane: vec4f, center: vec2i, step: vec2i) -> vec3f {
  return momentsAt(grid, plane, center - step) + momentsAt(grid, plane, center + step);
}

// The mean and standard deviation over the texels that lie in the plane.
fn neighbourhood(grid: ReducedGrid, center: vec2i, value: f32, plane: vec4f) -> vec2f {
  let moments = vec3f(1.0, value, square(value)) +
    momentsAcross(grid, plane, center, vec2i(1, 0)) +
    momentsAcross(grid, plane, center, vec2i(0, 1)) +
    momentsAcross(grid, plane, center, vec2i(1, 1)) +
    momentsAcross(grid, plane, center, vec2i(1, -1));
  let mean = moments.y / moments.x;
  return vec2f(mean, sqrt(max(moments.z / moments.x - square(mean), 0.0)));
}

#if has(previousOcclusion)
// History only settles this frame's noise. Where an occluder has left, the texels agree and leave
// it no room, so nothing trails.
fn blendHistory(grid: ReducedGrid, before: Reprojection, mean: f32, deviation: f32) -> f32 {
  var sum = vec2f(0.0);
  for (var corner = 0u; corner < 4u; corner++) {
    let tap = bilinearTap(grid, before.pixel, corner);
    let old = loadGuided(previousOcclusion, tap.texel);
    sum += vec2f(old.value, 1.0) * tap.weight * f32(showedSurface(before, old.distance));
  }
  let change = clamp(sum.x / max(sum.y, 1e-6) - mean, -LEEWAY * deviation, LEEWAY * deviation);
  return mean + change * PERSISTENCE * saturate(4.0 * sum.y);
}
#endif

@compute @workgroup_size(16, 8)
fn filterOcclusion(@builtin(global_invocation_id) id: vec3u) {
  let grid = reducedGrid(textureDimensions(result));
  let texel = vec2i(id.xy);
  if (any(texel > grid.last)) {
    return;
  }
  let own = loadGuided(noisyOcclusion, texel);
  let position = viewPositionOfTexel(grid, texel, own.distance);
  let normal = textureLoad(occlusionNormals, texel, 0).xyz * 2.0 - 1.0;
  let around = neighbourhood(grid, texel, own.value, tangentPlane(grid, position, normal));
  var visibility = around.x;
#if has(previousOcclusion)
  let before = reproject(grid, pixelOfTexel(grid, texel), position, normal);
  visibility = blendHistory(grid, before, around.x, around.y);
#endif
  textureStore(result, texel, vec4u(packGuided(Guided(visibility, own.distance))));
}
