// Turns a signal into sRGB. docs/image-pipeline.md says how to read each picture.
#include "weft/histogram.wgsl"
#include "weft/math.wgsl"
#include "weft/noise.wgsl"
#include "weft/pixel_pass.wgsl"
#include "weft/samplers.wgsl"

#if ID
var signal: texture_2d<u32>;
#else
var signal: texture_2d<f32>;
#endif
var<storage> histogram: array<u32, BINS>;
var<uniform> exposure: f32;
var<uniform> intensity: f32;
var<uniform> depthRange: vec2f;
var<uniform> outputSize: vec2f;

// Keeps the hue of what is too bright.
fn exposedToSrgb(color: vec3f) -> vec3f {
  return linearToSrgb(color / max(maxOf(color), 1.0));
}

#if HISTOGRAM
fn histogramAt(uv: vec2f) -> vec3f {
  // Black, which the meter ignores, may run off the top.
  var tallest = 1u;
  for (var bin = 1u; bin < BINS; bin++) {
    tallest = max(tallest, histogram[bin]);
  }
  let place = uv.x * f32(BINS);
  let middleGrey = binOfStops(log2(0.18 / exposure)) + 0.5;
  if (abs(place - middleGrey) * outputSize.x <= f32(BINS)) {
    return vec3f(1.0, 0.6, 0.0);
  }
  let height = 0.95 * sqrt(f32(histogram[u32(place)]) / f32(tallest));
  return vec3f(select(0.1, select(0.9, 0.4, place < 1.0), 1.0 - uv.y < height));
}
#endif

fn colorAt(uv: vec2f) -> vec3f {
#if HISTOGRAM
  return histogramAt(uv);
#elif GLOW
  return exposedToSrgb(intensity * textureSampleLevel(signal, linearClamp, uv, 0.0).rgb);
#else
  let value = textureLoad(signal, vec2u(uv * vec2f(textureDimensions(signal))), 0);
#if GREY
  return value.rrr;
#elif MASKS
  return value.rgb;
#elif REFLECTANCE
  return linearToSrgb(value.rgb);
#elif RADIANCE
  return exposedToSrgb(finiteColor(value).rgb * exposure);
#elif NORMAL
  return select(vec3f(0.0), 0.5 + 0.5 * value.xyz, any(value.xyz != vec3f(0.0)));
#elif VELOCITY
  let pixels = 0.5 * value.xy * outputSize;
  return vec3f(0.5 + 0.5 * pixels / (length(pixels) + 4.0), 0.5);
#elif DEPTH
  let share = log2(max(value.r / depthRange.x, 1.0)) / log2(depthRange.y / depthRange.x);
  return vec3f(select(0.0, 1.0 - 0.9 * saturate(share), value.r > 0.0));
#elif ID
  return select(vec3f(0.0), 0.2 + 0.8 * unpack4x8unorm(hashInteger(value.r)).rgb, value.r != 0u);
#endif
#endif
}

fn shadePixel(pixel: vec2u) -> vec4f {
  let color = saturate(colorAt((vec2f(pixel) + 0.5) / outputSize));
#if SRGB
  return vec4f(color, 1.0);
#else
  return vec4f(srgbToLinear(color), 1.0);
#endif
}
