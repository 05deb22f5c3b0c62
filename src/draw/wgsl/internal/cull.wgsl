// Picks drawables, one bit each, and then packs the picked ones into instanced draws in order.
#include "weft/scene.wgsl"

const PYRAMID_SHIFT = 3u;
const WORDS_IN_BLOCK = 32u;
const THREADS_IN_ROW = 65536u;

struct Culling {
  entries: u32,
  draws: u32,
  words: u32,
  knowsHidden: u32,
}

// An opaque drawable. Those of one batch stand together.
struct Entry {
  record: u32,
  batch: u32,
}

// In the mesh's space.
struct Box {
  center: vec3f,
  halfExtent: vec3f,
}

// As the GPU takes it. In `orderDraws`, the instances are all of a batch's entries.
struct Draw {
  indices: u32,
  instances: u32,
  firstIndex: u32,
  baseVertex: u32,
  firstInstance: u32,
}

var<uniform> culling: Culling;
var<storage> orderEntries: array<Entry>;
var<storage> orderDraws: array<Draw>;
var<storage> batchBoxes: array<Box>;
// A bit for each entry, and then how many are set in each block of words.
var<storage, read_write> picks: array<atomic<u32>>;
var<storage> picked: array<u32>;
var<storage, read_write> records: array<u32>;
var<storage, read_write> draws: array<Draw>;

// For each draw record, whether the last frame found it hidden.
#if has(pyramid)
var<storage, read_write> hidden: array<u32>;
var pyramid: texture_2d<f32>;

// `low` and `high` bound a box in NDC.
fn isOccluded(low: vec3f, high: vec3f) -> bool {
  let corners = (vec4f(low.x, -high.y, high.x, -low.y) * 0.5 + 0.5) * view.size.xyxy;
  let pixels = vec4u(clamp(corners, vec4f(0.0), view.size.xyxy - 1.0)) >> vec4u(PYRAMID_SHIFT);
  // The finest mip in which the box spans at most five texels each way.
  let span = max(pixels.z - pixels.x, pixels.w - pixels.y);
  let mip = min(max(firstLeadingBit(span | 1u), 1u) - 1u, textureNumLevels(pyramid) - 1u);
  let texels = pixels >> vec4u(mip);
  var farthest = 1.0;
  for (var y = texels.y; y <= texels.w; y++) {
    for (var x = texels.x; x <= texels.z; x++) {
      farthest = min(farthest, textureLoad(pyramid, vec2u(x, y), mip).r);
    }
  }
  // The margin keeps a wall that faces the camera from hiding itself.
  return high.z * 1.0001 + 1e-7 < farthest;
}
#else
var<storage> hidden: array<u32>;
#endif

fn isVisible(entry: Entry) -> bool {
  let instance = instances[drawRecords[entry.record].instance];
  let box = batchBoxes[entry.batch];
  let center = view.clipFromWorld * vec4f(toWorld(instance, box.center), 1.0);
  let axes = mat3x4f(view.clipFromWorld[0], view.clipFromWorld[1], view.clipFromWorld[2]) * linearPart(instance);
  var low = vec3f(1e30);
  var high = vec3f(-1e30);
  var outsidePlanes = 63u;
  var crossesNearPlane = false;
  for (var corner = 0u; corner < 8u; corner++) {
    let side = vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u)) * 2.0 - 1.0;
    let clip = center + axes * (side * box.halfExtent);
    let below = vec3u(clip.xyz < vec3f(-clip.w, -clip.w, 0.0));
    let above = vec3u(clip.xyz > vec3f(clip.w));
    outsidePlanes &= dot(below, vec3u(1u, 2u, 4u)) | dot(above, vec3u(8u, 16u, 32u));
    crossesNearPlane |= above.z != 0u;
    low = min(low, clip.xyz / clip.w);
    high = max(high, clip.xyz / clip.w);
  }
#if has(pyramid)
  return outsidePlanes == 0u && (crossesNearPlane || !isOccluded(low, high));
#else
  return outsidePlanes == 0u;
#endif
}

@compute @workgroup_size(64)
fn pickDrawables(@builtin(global_invocation_id) id: vec3u) {
  let index = id.y * THREADS_IN_ROW + id.x;
  if (index >= culling.entries) {
    return;
  }
  let entry = orderEntries[index];
  let wasHidden = culling.knowsHidden != 0u && hidden[entry.record] != 0u;
#if has(pyramid)
  let visible = isVisible(entry);
  hidden[entry.record] = u32(!visible);
  let isPicked = visible && wasHidden;
#else
  var isPicked = false;
  if (!wasHidden) {
    isPicked = isVisible(entry);
  }
#endif
  if (isPicked) {
    atomicOr(&picks[index / 32u], 1u << (index % 32u));
    atomicAdd(&picks[culling.words + index / (32u * WORDS_IN_BLOCK)], 1u);
  }
}

fn pickedBefore(index: u32) -> u32 {
  let word = index / 32u;
  let block = word / WORDS_IN_BLOCK;
  var count = countOneBits(picked[word] & ((1u << (index % 32u)) - 1u));
  for (var earlier = 0u; earlier < block; earlier++) {
    count += picked[culling.words + earlier];
  }
  for (var earlier = block * WORDS_IN_BLOCK; earlier < word; earlier++) {
    count += countOneBits(picked[earlier]);
  }
  return count;
}

// A thread sees to one word of entries, and to one draw.
@compute @workgroup_size(64)
fn compact(@builtin(global_invocation_id) id: vec3u) {
  let index = id.y * THREADS_IN_ROW + id.x;
  if (index < culling.words && picked[index] != 0u) {
    var next = pickedBefore(32u * index);
    for (var bits = picked[index]; bits != 0u; bits &= bits - 1u) {
      records[next] = orderEntries[32u * index + firstTrailingBit(bits)].record;
      next++;
    }
  }
  if (index < culling.draws) {
    var draw = orderDraws[index];
    let end = pickedBefore(draw.firstInstance + draw.instances);
    draw.firstInstance = pickedBefore(draw.firstInstance);
    draw.instances = end - draw.firstInstance;
    draws[index] = draw;
  }
}
