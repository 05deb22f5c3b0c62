// Fills the bands that weft/clusters.wgsl describes. A thread makes one word, so nothing is atomic.
#include "reach.wgsl"
#include "weft/clusters.wgsl"
#include "weft/depth.wgsl"

var<storage, read_write> masks: array<u32>;

fn bandCount() -> u32 {
  return lightClusters.columns + lightClusters.rows + SLICE_COUNT;
}

// The plane where one coordinate of NDC has that value, facing the greater values.
fn planeAt(axis: u32, ndc: f32) -> vec4f {
  let rows = transpose(view.clipFromWorld);
  let plane = select(rows[0], rows[1], axis == 1u) - ndc * rows[3];
  return plane / length(plane.xyz);
}

@compute @workgroup_size(64)
fn markLights(@builtin(global_invocation_id) id: vec3u) {
  let band = id.x;
  if (band >= bandCount()) {
    return;
  }
  let isSlice = band >= lightClusters.columns + lightClusters.rows;
  let slice = band - lightClusters.columns - lightClusters.rows;
  let axis = u32(band >= lightClusters.columns);
  let start = f32((band - axis * lightClusters.columns) * BAND_PIXELS);
  let edges = vec2f(ndcOf(vec2f(start))[axis], ndcOf(vec2f(start + f32(BAND_PIXELS)))[axis]);
  let low = planeAt(axis, min(edges.x, edges.y));
  let high = planeAt(axis, max(edges.x, edges.y));

  let first = lightInfo.directionalCount + 32u * id.y;
  var bits = 0u;
  for (var bit = 0u; bit < min(32u, lightInfo.count - first); bit++) {
    let sphere = reachOf(lights[first + bit]);
    let center = vec4f(sphere.xyz, 1.0);
    let depth = distanceAlongView(sphere.xyz);
    let inSlice = sliceAt(depth - sphere.w) <= slice && slice <= sliceAt(depth + sphere.w);
    let inWedge = dot(low, center) >= -sphere.w && dot(high, center) <= sphere.w;
    let inFront = depth + sphere.w >= lightClusters.nearest || view.orthographic != 0u;
    bits |= u32(inFront && select(inWedge, inSlice, isSlice)) << bit;
  }
  masks[band * lightClusters.bandWords + lightClusters.summaryWords + id.y] = bits;
}

@compute @workgroup_size(64)
fn summarize(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= bandCount()) {
    return;
  }
  let band = id.x * lightClusters.bandWords;
  let first = lightClusters.summaryWords + 32u * id.y;
  var bits = 0u;
  for (var bit = 0u; bit < min(32u, lightClusters.bandWords - first); bit++) {
    bits |= u32(masks[band + first + bit] != 0u) << bit;
  }
  masks[band + id.y] = bits;
}
