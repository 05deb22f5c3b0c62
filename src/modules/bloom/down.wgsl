// Makes up to three coarser levels from one, each half the size of the last. The dispatch's z says
// which. A cell is a tent that reaches to the centres of its neighbours.
#include "weft/samplers.wgsl"

var own: texture_2d<f32>;
var second: texture_storage_2d<$format(second), write>;
#if has(third)
var third: texture_storage_2d<$format(third), write>;
#endif
#if has(fourth)
var fourth: texture_storage_2d<$format(fourth), write>;
#endif

// Taps along a tent of the second level. The fine levels halve exactly, so each lies between
// 2x2 texels. Otherwise they are one texel apart, so that all texels weigh the same and a moving
// light does not pulse.
#if FINE
const TAPS = 2u;
#else
const TAPS = 4u;
#endif

fn sizeOf(level: u32) -> vec2u {
  var size = textureDimensions(second);
#if has(third)
  size = select(size, textureDimensions(third), level == 1u);
#endif
#if has(fourth)
  size = select(size, textureDimensions(fourth), level == 2u);
#endif
  return size;
}

fn tapAt(center: vec2f, offset: vec2f, toUv: vec2f) -> vec4f {
  let weight = 1.0 - abs(offset);
  return weight.x * weight.y * textureSampleLevel(own, linearClamp, (center + offset) * toUv, 0.0);
}

// Each step takes a tap in each quarter of the tent, which a GPU fetches together.
fn tentAt(center: vec2f, toUv: vec2f, spacing: f32) -> vec4f {
  var sum = vec4f(0.0);
  for (var y = 0.5 * spacing; y < 1.0; y += spacing) {
    for (var x = 0.5 * spacing; x < 1.0; x += spacing) {
      sum += tapAt(center, vec2f(-x, -y), toUv) + tapAt(center, vec2f(x, -y), toUv) +
        tapAt(center, vec2f(-x, y), toUv) + tapAt(center, vec2f(x, y), toUv);
    }
  }
  return sum * (spacing * spacing);
}

@compute @workgroup_size(16, 4)
fn reduce(@builtin(global_invocation_id) id: vec3u) {
  let size = sizeOf(id.z);
  if (any(id.xy >= size)) {
    return;
  }
  let color = tentAt(vec2f(id.xy) + 0.5, 1.0 / vec2f(size), 2.0 / f32(TAPS << id.z));
  if (id.z == 0u) {
    textureStore(second, id.xy, color);
  }
#if has(third)
  if (id.z == 1u) {
    textureStore(third, id.xy, color);
  }
#endif
#if has(fourth)
  if (id.z == 2u) {
    textureStore(fourth, id.xy, color);
  }
#endif
}
