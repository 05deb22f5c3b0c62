#include "weft/pixel_pass.wgsl"
#include "weft/samplers.wgsl"

var larger: texture_2d<f32>;

fn shadePixel(pixel: vec2u) -> vec4f {
#if HALVES
  // Four bilinear taps make the kernel 1 3 3 1, which tends to a Gaussian down the chain.
  let size = textureDimensions(larger);
  let uv = (vec2f(pixel) + 0.5) / vec2f(max(size / 2u, vec2u(1u)));
  let reach = 0.75 / vec2f(size);
  return 0.25 * (textureSampleLevel(larger, linearClamp, uv - reach, 0.0) +
    textureSampleLevel(larger, linearClamp, uv + reach, 0.0) +
    textureSampleLevel(larger, linearClamp, uv + vec2f(reach.x, -reach.y), 0.0) +
    textureSampleLevel(larger, linearClamp, uv + vec2f(-reach.x, reach.y), 0.0));
#else
  return finiteColor(textureLoad(larger, pixel, 0));
#endif
}
