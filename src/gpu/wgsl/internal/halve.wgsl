// Makes a mip from the one above it. An sRGB texture is averaged in linear light.
#include "weft/fullscreen.wgsl"
#include "weft/samplers.wgsl"

var larger: texture_2d<f32>;

@fragment
fn halve(vertex: FullscreenVertex) -> @location(0) vec4f {
  // An odd side shrinks by more than two, so one tap would skip texels.
  let odd = textureDimensions(larger) % 2u;
  let reach = 0.5 * vec2f(odd) / vec2f(textureDimensions(larger));
  if (all(odd == vec2u(0u))) {
    return textureSampleLevel(larger, linearClamp, vertex.uv, 0.0);
  }
  var sum = vec4f(0.0);
  for (var corner = 0u; corner < 4u; corner++) {
    let side = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    sum += textureSampleLevel(larger, linearClamp, vertex.uv + side * reach, 0.0);
  }
  return sum / 4.0;
}
