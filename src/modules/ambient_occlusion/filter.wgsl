// Averages the 3x3 texels that share out the search between them, and blends in the last frame.
#include "weft/reduced.wgsl"
#include "weft/reprojection.wgsl"

// The last frame's share.
const PERSISTENCE = 0.8;
// How far history may lie from this frame's mean, in standard deviations of the nine texels.
const LEEWAY = 0.35;
// The slope of the sides of a ridge or groove beyond which they are other surfaces.
const STEEPEST = 4.0;

// What a neighbour counts for, beside the centre.
var<uniform> spread: f32;
var noisyOcclusion: texture_2d<u32>;
var previousOcclusion: texture_2d<u32>;
var result: texture_storage_2d<r32uint, write>;

fn positionIn(four: GuidedFour, index: u32) -> vec3f {
  return viewPositionAt(vec2f(four.columns[index], four.rows[index]) + 0.5, four.distances[index]);
}

// The way along the surface to the next texel, on the side where depth changes less. At the
// picture's border one side is the centre itself, and a feature one texel wide faces the camera.
fn stepAlong(before: vec3f, center: vec3f, after: vec3f, flat: vec3f) -> vec3f {
  let behind = center - before;
  let ahead = after - center;
  let takesAhead = all(before == center) || (any(after != center) && abs(ahead.z) < abs(behind.z));
  let step = select(behind, ahead, takesAhead);
  let standsOut = behind.z * ahead.z < 0.0 && abs(step.z) > STEEPEST * length(flat);
  return safeNormalize(select(step, flat, standsOut || all(before == after)));
}

// The total weight of four texels, and their first two moments.
fn momentsOf(four: GuidedFour, weights: vec4f) -> vec3f {
  let weighted = weights * four.values;
  return vec3f(dot(weights, vec4f(1.0)), dot(weighted, vec4f(1.0)), dot(weighted, four.values));
}

#if has(previousOcclusion)
// History only settles this frame's noise. Where an occluder has left, the texels agree and leave
// it no room, so nothing trails.
fn blendHistory(grid: ReducedGrid, before: Reprojection, mean: f32, deviation: f32) -> f32 {
  let at = placeOnGrid(grid, before.pixel);
  let old = gatherGuided(previousOcclusion, grid, floor(at));
  let showed = vec4<bool>(
    showedSurface(before, old.distances.x), showedSurface(before, old.distances.y),
    showedSurface(before, old.distances.z), showedSurface(before, old.distances.w));
  let sum = momentsOf(old, select(vec4f(0.0), bilinearWeights(at - floor(at)), showed));
  let change = clamp(sum.y / max(sum.x, 1e-6) - mean, -LEEWAY * deviation, LEEWAY * deviation);
  return mean + change * PERSISTENCE * saturate(4.0 * sum.x);
}
#endif

@compute @workgroup_size(64)
fn filterOcclusion(@builtin(global_invocation_id) id: vec3u) {
  let grid = reducedGrid(textureDimensions(result));
  let texel = vec2i(id.xy);
  if (any(texel > grid.last)) {
    return;
  }
  // Four squares that share the centre, of which each texel counts once.
  let upperLeft = gatherGuided(noisyOcclusion, grid, vec2f(texel) - 1.0);
  let upperRight = gatherGuided(noisyOcclusion, grid, vec2f(texel) - vec2f(0.0, 1.0));
  let lowerLeft = gatherGuided(noisyOcclusion, grid, vec2f(texel) - vec2f(1.0, 0.0));
  let lowerRight = gatherGuided(noisyOcclusion, grid, vec2f(texel));
  let position = positionIn(lowerRight, 0u);
  let extent = pixelExtentAt(-position.z) * grid.pixelsPerTexel;
  let right = stepAlong(
    positionIn(upperLeft, 2u), position, positionIn(lowerRight, 1u), vec3f(extent.x, 0.0, 0.0));
  let down = stepAlong(
    positionIn(upperLeft, 1u), position, positionIn(lowerRight, 2u), vec3f(0.0, -extent.y, 0.0));
  let normal = normalize(cross(down, right) + vec3f(0.0, 0.0, 1e-9));
  // It is fitted to these texels, so they must lie all the closer to it.
  let plane = 2.0 * tangentPlane(grid, position, normal);
  let others = momentsOf(upperLeft, planeWeights(plane, upperLeft) * vec4f(1.0, 1.0, 1.0, 0.0)) +
    momentsOf(lowerRight, planeWeights(plane, lowerRight) * vec4f(0.0, 1.0, 1.0, 1.0)) +
    momentsOf(upperRight, planeWeights(plane, upperRight) * vec4f(0.0, 1.0, 0.0, 0.0)) +
    momentsOf(lowerLeft, planeWeights(plane, lowerLeft) * vec4f(0.0, 0.0, 1.0, 0.0));
  let moments = momentsOf(lowerRight, vec4f(1.0, 0.0, 0.0, 0.0)) + spread * others;
  var visibility = moments.y / moments.x;
#if has(previousOcclusion)
  let deviation = sqrt(max(moments.z / moments.x - square(visibility), 0.0));
  let before = reproject(grid, pixelOfTexel(grid, texel), position, normal);
  visibility = blendHistory(grid, before, visibility, deviation);
#endif
  textureStore(result, texel, vec4u(packGuided(Guided(visibility, -position.z))));
}
