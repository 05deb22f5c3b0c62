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

fn tentAt(cell: vec2u, size: vec2u, taps: u32) -> vec4f {
  let spacing = 2.0 / f32(taps);
  var sum = vec4f(0.0);
  for (var y = 0u; y < taps; y++) {
    for (var x = 0u; x < taps; x++) {
      let offset = (vec2f(vec2u(x, y)) + 0.5) * spacing - 1.0;
      let weight = (1.0 - abs(offset)) * spacing;
      let uv = (vec2f(cell) + 0.5 + offset) * (1.0 / vec2f(size));
      sum += weight.x * weight.y * textureSampleLevel(own, linearClamp, uv, 0.0);
    }
  }
  return sum;
}

@compute @workgroup_size(16, 4)
fn reduce(@builtin(global_invocation_id) id: vec3u) {
  if (id.z == 0u && all(id.xy < textureDimensions(second))) {
    textureStore(second, id.xy, tentAt(id.xy, textureDimensions(second), TAPS));
  }
#if has(third)
  if (id.z == 1u && all(id.xy < textureDimensions(third))) {
    textureStore(third, id.xy, tentAt(id.xy, textureDimensions(third), 2u * TAPS));
  }
#endif
#if has(fourth)
  if (id.z == 2u && all(id.xy < textureDimensions(fourth))) {
    textureStore(fourth, id.xy, tentAt(id.xy, textureDimensions(fourth), 4u * TAPS));
  }
#endif
}
