// Measures and paints a texture that tap.wgsl has copied.
#include "weft/color.wgsl"

const BLOCK = 32u;
const HUGE = 3.4028234e38;
const NAN_COLOR = vec3f(1.0, 0.0, 1.0);
const INFINITY_COLOR = vec3f(0.0, 1.0, 1.0);

// The extremes and the sum are of finite values.
struct Block {
  least: vec4f,
  greatest: vec4f,
  sum: vec4f,
  leastNonZeroRed: f32,
  nans: u32,
  infinities: u32,
  // The first texel with either, counted along the rows.
  firstBad: u32,
}

struct Look {
  black: f32,
  white: f32,
  // Above 3 for the colour.
  channel: u32,
  encodes: u32,
}

var bits: texture_2d<u32>;
var<storage, read_write> blocks: array<Block>;
var<storage, read_write> texelBits: vec4u;
var picture: texture_storage_2d<rgba8unorm, write>;
var<uniform> look: Look;
var<uniform> place: vec2u;

fn load(texel: vec2u) -> vec4u {
  return select(vec4u(0u), textureLoad(bits, texel, 0), vec4u(0u, 1u, 2u, 3u) < vec4u($CHANNELS));
}

fn valueOf(word: vec4u) -> vec4f {
#if INTEGER
  return vec4f(word);
#else
  return bitcast<vec4f>(word);
#endif
}

// These test bits, since compilers may assume that floats are finite.
fn isNan(value: vec4f) -> vec4<bool> {
  return (bitcast<vec4u>(value) & vec4u(0x7fffffffu)) > vec4u(0x7f800000u);
}

fn isInfinite(value: vec4f) -> vec4<bool> {
  return (bitcast<vec4u>(value) & vec4u(0x7fffffffu)) == vec4u(0x7f800000u);
}

@compute @workgroup_size(8, 4)
fn survey(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(bits);
  let start = id.xy * BLOCK;
  if (any(start >= size)) {
    return;
  }
  let end = min(start + BLOCK, size);
  var block = Block(vec4f(HUGE), vec4f(-HUGE), vec4f(0.0), HUGE, 0u, 0u, ~0u);
  for (var y = start.y; y < end.y; y++) {
    for (var x = start.x; x < end.x; x++) {
      let value = valueOf(load(vec2u(x, y)));
      let bad = isNan(value) | isInfinite(value);
      block.least = select(min(block.least, value), block.least, bad);
      block.greatest = select(max(block.greatest, value), block.greatest, bad);
      block.sum += select(value, vec4f(0.0), bad);
      if (!bad.r && value.r != 0.0) {
        block.leastNonZeroRed = min(block.leastNonZeroRed, value.r);
      }
      block.nans += u32(any(isNan(value)));
      block.infinities += u32(any(isInfinite(value)));
      if (any(bad)) {
        block.firstBad = min(block.firstBad, y * size.x + x);
      }
    }
  }
  blocks[id.y * ((size.x + BLOCK - 1u) / BLOCK) + id.x] = block;
}

fn colorOf(word: vec4u) -> vec3f {
#if INTEGER
  // Integers are mostly names, so neighbouring ones should look unlike.
  let name = select(word.x ^ (word.y * 31u) ^ (word.z * 961u), word[look.channel & 3u],
                    look.channel < 4u);
  var hash = name * 0x9e3779b1u;
  hash = (hash ^ (hash >> 15u)) * 0x85ebca6bu;
  return select(0.2 + 0.75 * unpack4x8unorm(hash).gba, vec3f(0.0), name == 0u);
#else
  let value = valueOf(word);
  if (any(isNan(value))) {
    return NAN_COLOR;
  }
  if (any(isInfinite(value))) {
    return INFINITY_COLOR;
  }
  let chosen = select(value.rgb, vec3f(value[look.channel & 3u]), look.channel < 4u);
  let color = saturate((chosen - look.black) / (look.white - look.black));
  return select(color, linearToSrgb(color), look.encodes != 0u);
#endif
}

@compute @workgroup_size(16, 8)
fn paint(@builtin(global_invocation_id) id: vec3u) {
  if (all(id.xy < textureDimensions(bits))) {
    textureStore(picture, id.xy, vec4f(colorOf(load(id.xy)), 1.0));
  }
}

@compute @workgroup_size(1)
fn readTexel() {
  texelBits = load(place);
}
