// Packs the picked drawables into instanced draws, and keeps their order.
#include "weft/internal/culling.wgsl"

// As the GPU takes it.
struct Draw {
  indices: u32,
  instances: u32,
  firstIndex: u32,
  baseVertex: u32,
  firstInstance: u32,
}

struct LevelDraw {
  // Its instances are all of a batch's entries.
  slab: Draw,
  level: u32,
}

var<storage> orderDraws: array<LevelDraw>;
var<storage> picked: array<u32>;
// Each with the first triangle of its detail level.
var<storage, read_write> records: array<vec2u>;
var<storage, read_write> draws: array<Draw>;

fn pickedBefore(bit: u32) -> u32 {
  let word = bit / 32u;
  let block = word >> culling.blockShift;
  var count = countOneBits(picked[word] & ((1u << (bit % 32u)) - 1u));
  for (var earlier = 0u; earlier < block; earlier++) {
    count += picked[culling.words + earlier];
  }
  for (var earlier = block << culling.blockShift; earlier < word; earlier++) {
    count += countOneBits(picked[earlier]);
  }
  return count;
}

// A thread sees to one word of bits, and to one draw.
@compute @workgroup_size(64)
fn compact(@builtin(global_invocation_id) id: vec3u) {
  let index = id.y * THREADS_IN_ROW + id.x;
  if (index < culling.words && picked[index] != 0u) {
    let level = index / culling.wordsInLevel;
    let firstEntry = 32u * (index - level * culling.wordsInLevel);
    var next = pickedBefore(32u * index);
    for (var bits = picked[index]; bits != 0u; bits &= bits - 1u) {
      let entry = orderEntries[firstEntry + firstTrailingBit(bits)];
      records[next] = vec2u(entry.record, batchDetails[entry.batch].firstTriangles[level]);
      next++;
    }
  }
  if (index < culling.draws) {
    var draw = orderDraws[index].slab;
    let firstBit = 32u * orderDraws[index].level * culling.wordsInLevel + draw.firstInstance;
    draw.firstInstance = pickedBefore(firstBit);
    draw.instances = pickedBefore(firstBit + draw.instances) - draw.firstInstance;
    draws[index] = draw;
  }
}
