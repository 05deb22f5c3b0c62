// Dear ImGui's triangles. Colours are sRGB, and are blended as they are.
#include "weft/color.wgsl"

struct Varyings {
  @builtin(position) position: vec4f,
  @location(0) uv: vec2f,
  @location(1) color: vec4f,
}

var<uniform> targetSize: vec2f;
var image: texture_2d<f32>;
var imageSampler: sampler;

@vertex
fn place(@location(0) pixel: vec2f, @location(1) uv: vec2f, @location(2) color: vec4f) -> Varyings {
  return Varyings(vec4f((pixel / targetSize - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0), uv, color);
}

@fragment
fn paint(in: Varyings) -> @location(0) vec4f {
  let color = in.color * textureSampleLevel(image, imageSampler, in.uv, 0.0);
#if ALREADY_SRGB
  return vec4f(srgbToLinear(color.rgb), color.a);
#else
  return color;
#endif
}
