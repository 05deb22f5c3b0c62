// Draws the depth of small drawables in compute, with a workgroup for each and a thread for each
// triangle. A rasteriser sets up a few triangles at a time, however few texels they cover (Karis et
// al. 2021, "A Deep Dive into Nanite Virtualized Geometry"). The camera is orthographic.
#include "weft/internal/clip_boxes.wgsl"

// One subgroup.
#if IN_SOFTWARE
const THREADS = 8u;
#else
const THREADS = 32u;
#endif
const GROUPS_IN_ROW = 32768u;
// A corner snaps to this part of a texel, as in a rasteriser.
const SUBTEXELS = 256;

struct Splats {
  wordsInRow: u32,
  cullsSolids: u32,
}

var<uniform> splats: Splats;
// Rows of 16-bit depths.
var<storage, read_write> splatted: array<atomic<u32>>;

fn keepNearest(texel: vec2i, depth: f32) {
  let word = u32(texel.y) * splats.wordsInRow + u32(texel.x) / 2u;
  let shift = 16u * (u32(texel.x) % 2u);
  let stored = u32(floorToInt(depth * 65535.0 + 0.5));
  var old = atomicLoad(&splatted[word]);
  while (extractBits(old, shift, 16u) < stored) {
    let result = atomicCompareExchangeWeak(&splatted[word], old, insertBits(old, stored, shift, 16u));
    if (result.exchanged) {
      return;
    }
    old = result.old_value;
  }
}

// Twice the area that each edge spans with the origin, opposite each corner.
fn areasAtOrigin(x: vec3i, y: vec3i) -> vec3i {
  return x.yzx * y.zxy - x.zxy * y.yzx;
}

// From texels to their parts, counted from the first one's centre.
fn snapped(texels: vec3f) -> vec3i {
  let parts = (texels - 0.5) * f32(SUBTEXELS) + 0.5;
  return vec3i(floorToInt(parts.x), floorToInt(parts.y), floorToInt(parts.z));
}

// The columns are the corners in clip space. A texel on an edge belongs to both its triangles.
fn splatTriangle(corners: mat3x4f, hiddenSide: i32) {
  let clip = transpose(corners);
  let x = snapped((0.5 + 0.5 * clip[0]) * view.size.x);
  let y = snapped((0.5 - 0.5 * clip[1]) * view.size.y);
  let least = vec2i(min(x.x, min(x.y, x.z)), min(y.x, min(y.y, y.z)));
  let most = vec2i(max(x.x, max(x.y, x.z)), max(y.x, max(y.y, y.z)));
  let first = max((least + SUBTEXELS - 1) >> vec2u(8u), vec2i(0));
  let last = min(most >> vec2u(8u), vec2i(view.size) - 1);
  let area = dot(areasAtOrigin(x - x.x, y - y.x), vec3i(1));
  if (area == 0 || sign(area) == hiddenSide) {
    return;
  }
  let rises = (clip[2].yz - clip[2].x) / f32(abs(area));
  for (var row = first.y; row <= last.y; row++) {
    for (var column = first.x; column <= last.x; column++) {
      let areas = areasAtOrigin(x - column * SUBTEXELS, y - row * SUBTEXELS) * sign(area);
      let depth = clip[2].x + dot(rises, vec2f(areas.yz));
      if (all(areas >= vec3i(0)) && depth >= 0.0 && depth <= 1.0) {
        keepNearest(vec2i(column, row), depth);
      }
    }
  }
}

fn clipPositionOf(record: DrawRecord, instance: Instance, corner: u32) -> vec4f {
  let vertex = pageVertices[record.firstVertex + pageWords[record.firstIndex + corner]];
  return view.clipFromWorld * vec4f(toWorld(instance, vertex.position), 1.0);
}

@compute @workgroup_size(THREADS)
fn splatDrawables(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
  let index = group.y * GROUPS_IN_ROW + group.x;
  if (!isCandidate(index)) {
    return;
  }
  let entry = orderEntries[index];
  let record = drawRecords[entry.record];
  let instance = instances[record.instance];
  let box = clipBoxOf(entry.batch, instance);
  let level = levelFor(entry.batch, linearPart(instance), box);
  // The margin is for rounding, by which cull.wgsl might decide otherwise. Drawing twice is harmless.
  if (!touchesFrustum(box) || !isSplat(entry.batch, level, box, culling.widestSplat + 0.5)) {
    return;
  }
  // With y downwards, a back face has a positive area.
  let backSide = select(1, -1, (record.flags & MIRRORED) != 0u);
  let hiddenSide = backSide * i32(splats.cullsSolids & batchDetails[entry.batch].isSolid);
  let first = batchDetails[entry.batch].firstTriangles[level];
  let end = first + batchDetails[entry.batch].splatTriangles[level];
  for (var triangle = first + thread.x; triangle < end; triangle += THREADS) {
    let corners = mat3x4f(
      clipPositionOf(record, instance, 3u * triangle),
      clipPositionOf(record, instance, 3u * triangle + 1u),
      clipPositionOf(record, instance, 3u * triangle + 2u));
    splatTriangle(corners, hiddenSide);
  }
}
