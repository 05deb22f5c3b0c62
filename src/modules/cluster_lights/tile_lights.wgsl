// Lists the lights that reach the box around each screen tile's opaque surfaces.
#include "reach.wgsl"
#include "weft/clusters.wgsl"
#include "weft/depth.wgsl"
#include "weft/samplers.wgsl"

var sceneDepthAttachment: texture_depth_2d;
var<storage> lightMasks: array<u32>;
var<storage, read_write> lists: array<u32>;

// The farthest and nearest stored depth, leaving out pixels that show nothing.
fn depthRangeOf(corner: vec2f) -> vec2f {
  var farthest = vec4f(2.0);
  var nearest = vec4f(0.0);
  for (var y = 1.0; y < f32(BAND_PIXELS); y += 2.0) {
    for (var x = 0u; x < BAND_PIXELS / 2u; x++) {
      let at = (corner + vec2f(f32(2u * x + 1u), y)) / view.size;
      let depths = textureGather(sceneDepthAttachment, nearestClamp, at);
      farthest = min(farthest, select(depths, vec4f(2.0), depths == vec4f(0.0)));
      nearest = max(nearest, depths);
    }
  }
  return vec2f(min(-maxOf(-farthest.xyz), farthest.w), max(maxOf(nearest.xyz), nearest.w));
}

// In view space.
struct Box {
  low: vec3f,
  high: vec3f,
}

fn boxOf(corner: vec2f, depths: vec2f) -> Box {
  // A shaded point may lie a little off its stored depth.
  let far = linearizeDepth(depths.x) * 1.001;
  let near = linearizeDepth(depths.y) * 0.999;
  let end = corner + f32(BAND_PIXELS);
  let a = viewPositionAt(corner, near);
  let b = viewPositionAt(corner, far);
  let c = viewPositionAt(end, near);
  let d = viewPositionAt(end, far);
  return Box(min(min(a, b), min(c, d)), max(max(a, b), max(c, d)));
}

fn reaches(light: Light, box: Box) -> bool {
  let sphere = reachOf(light);
  let center = (view.viewFromWorld * vec4f(sphere.xyz, 1.0)).xyz;
  return distance(center, clamp(center, box.low, box.high)) <= sphere.w;
}

// The lights of one word that the tile's column and row share.
fn bitsOfTile(bands: vec3u, word: u32) -> u32 {
  return lightMasks[bands.x + word] & lightMasks[bands.y + word];
}

// Returns the count.
fn fillList(tile: vec2u, box: Box) -> u32 {
  let bands = bandsAt(tile * BAND_PIXELS, 0.0);
  var count = 0u;
  var previous = 0u;
  for (var summary = 0u; summary < lightClusters.summaryWords; summary++) {
    for (var words = bitsOfTile(bands, summary); words != 0u; words &= words - 1u) {
      let word = 32u * summary + firstTrailingBit(words);
      var bits = bitsOfTile(bands, lightClusters.summaryWords + word);
      for (; bits != 0u; bits &= bits - 1u) {
        let index = lightInfo.directionalCount + 32u * word + firstTrailingBit(bits);
        if (reaches(lights[index], box)) {
          count++;
          if (count == NO_LIST || index > 0xffffu) {
            return NO_LIST;
          }
          // An odd one out is paired with itself.
          previous = select(previous, index, count % 2u == 1u);
          lists[listOf(tile) + (count + 1u) / 2u] = previous | (index << 16u);
        }
      }
    }
  }
  return count;
}

@compute @workgroup_size(32)
fn listLights(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= lightClusters.columns) {
    return;
  }
  let corner = vec2f(id.xy * BAND_PIXELS);
  let depths = depthRangeOf(corner);
  var count = 0u;
  if (depths.y > 0.0) {
    count = fillList(id.xy, boxOf(corner, depths));
  }
  lists[listOf(id.xy)] = count;
}
