// Reads textures the right way up: an effect's UVs start at the bottom left, and a texture's at the
// top left.
#include "weft/samplers.wgsl"

fn textureUv(uv: vec2f) -> vec2f {
  return vec2f(uv.x, 1.0 - uv.y);
}

// The texel under `uv` in a texture of that size, clamped to its edges.
fn texelAt(size: vec2u, uv: vec2f) -> vec2u {
  return min(vec2u(saturate(textureUv(uv)) * vec2f(size)), size - 1u);
}

// Bilinear, and clamped to the edges.
fn sampleAt(image: texture_2d<f32>, uv: vec2f) -> vec4f {
#if EFFECT_FILTERS_BY_HAND
  let last = vec2f(textureDimensions(image) - 1u);
  let position = clamp(textureUv(uv) * (last + 1.0) - 0.5, vec2f(0.0), last);
  let low = vec2u(position);
  let high = vec2u(ceil(position));
  let blend = fract(position);
  let top = mix(textureLoad(image, low, 0), textureLoad(image, vec2u(high.x, low.y), 0), blend.x);
  let base = mix(textureLoad(image, vec2u(low.x, high.y), 0), textureLoad(image, high, 0), blend.x);
  return mix(top, base, blend.y);
#else
  return textureSampleLevel(image, linearClamp, textureUv(uv), 0.0);
#endif
}

#if has(effectJitter)
var<uniform> effectJitter: vec2f;
#else
const effectJitter = vec2f(0.0);
#endif

// Where the frame's signals, which are drawn with a jittered camera, show the point at `uv`.
fn signalUv(uv: vec2f) -> vec2f {
  return uv + effectJitter;
}

// Depth, normals and other signals, which must not be blended across an object's edge.
fn signalAt(signal: texture_2d<f32>, uv: vec2f) -> vec4f {
  return textureLoad(signal, texelAt(textureDimensions(signal), signalUv(uv)), 0);
}
