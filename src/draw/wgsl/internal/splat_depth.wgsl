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
const SUBTEXELS = 256.0;
// In texels: how far outside an edge still counts, so that rounding opens no crack.
const OVERLAP = 1e-4;

struct Splats {
  wordsInRow: i32,
  cullsSolids: u32,
}

var<uniform> splats: Splats;
// Rows of 16-bit depths.
var<storage, read_write> splatted: array<atomic<u32>>;

fn halvesOf(word: u32) -> vec2u {
  return vec2u(word & 0xffffu, word >> 16u);
}

// For the two texels of a word. A depth of 0 changes nothing.
fn keepNearest(word: i32, depths: vec2f) {
  let drawn = vec2u(floorToInt2(depths * 65535.0 + 0.5));
  var old = atomicLoad(&splatted[word]);
  loop {
    let nearest = max(halvesOf(old), drawn);
    let result = atomicCompareExchangeWeak(&splatted[word], old, nearest.x | (nearest.y << 16u));
    old = result.old_value;
    continuing {
      break if result.exchanged;
    }
  }
}

// The columns are the corners in clip space. Positions are in texels, with centres at whole numbers.
fn splatTriangle(corners: mat3x4f, hiddenSide: f32) {
  let clip = transpose(corners);
  let x = floor(((0.5 + 0.5 * clip[0]) * view.size.x - 0.5) * SUBTEXELS + 0.5) * (1.0 / SUBTEXELS);
  let y = floor(((0.5 - 0.5 * clip[1]) * view.size.y - 0.5) * SUBTEXELS + 0.5) * (1.0 / SUBTEXELS);
  let z = clip[2];
  let normal = cross(vec3f(x.y - x.x, y.y - y.x, z.y - z.x), vec3f(x.z - x.x, y.z - y.x, z.z - z.x));
  var row = max(ceil(-maxOf(-y)), 0.0);
  let lastRow = min(maxOf(y), view.size.y - 1.0);
  if ((normal.z == 0.0) | (sign(normal.z) == hiddenSide) | (row > lastRow)) {
    return;
  }
  let rise = normal.xy * (-1.0 / normal.z);
  // An edge that runs up or down bounds each row on one side.
  let drops = (y.yzx - y) * sign(normal.z);
  let leans = (x.yzx - x) / select(y.yzx - y, vec3f(1.0), drops == vec3f(0.0));
  loop {
    let crossings = (x - x.x) + (row - y) * leans;
    let left = x.x + maxOf(select(vec3f(-1e9), crossings, drops < vec3f(0.0)));
    let right = x.x - maxOf(select(vec3f(-1e9), -crossings, drops > vec3f(0.0)));
    let first = max(ceil(left - OVERLAP), 0.0);
    let last = min(floor(right + OVERLAP), view.size.x - 1.0);
    if (first <= last) {
      var columns = 2.0 * floor(0.5 * first) + vec2f(0.0, 1.0);
      loop {
        // A sliver's plane is steep enough to leave its corners' range within that overlap.
        let depths = clamp(z.x + rise.y * (row - y.x) + rise.x * (columns - x.x), vec2f(-maxOf(-z)), vec2f(maxOf(z)));
        let isInside = (columns == clamp(columns, vec2f(first), vec2f(last))) & (depths == saturate(depths));
        keepNearest(floorToInt(row) * splats.wordsInRow + floorToInt(0.5 * columns.x), select(vec2f(0.0), depths, isInside));
        continuing {
          columns += 2.0;
          break if columns.x > last;
        }
      }
    }
    continuing {
      row += 1.0;
      break if row > lastRow;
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
  let backSide = select(1.0, -1.0, (record.flags & MIRRORED) != 0u);
  let hiddenSide = backSide * f32(splats.cullsSolids & batchDetails[entry.batch].isSolid);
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
