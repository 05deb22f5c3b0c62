// From premultiplied radiance to what the target stores.
#include "grading.wgsl"
#include "tone_maps.wgsl"
#include "weft/dither.wgsl"
#include "weft/glow.wgsl"
#include "weft/pixel_pass.wgsl"
#include "weft/samplers.wgsl"

// No curve or grade overflows below this.
const BRIGHTEST = 1e9;

struct Output {
  background: vec3f,
  largest: f32,
  pixelToUv: vec2f,
  ditherSteps: f32,
}

var sceneColor: texture_2d<f32>;
var<uniform> exposure: f32;
var glow: texture_2d<f32>;
var<uniform> glowShape: GlowShape;
var<uniform> output: Output;

// linearToSrgb for 0 to 1, within a three-hundredth of an 8-bit step. In software, this polynomial
// in the fourth root takes a third of the time of a power.
fn encodeSrgb(color: vec3f) -> vec3f {
  let root = sqrt(color);
  let t = sqrt(root);
  let curve = (0.1615826 * t - 0.0612458) + root * (1.2550375 - 0.5733281 * t) +
    color * (0.2833345 - 0.0653807 * t);
  return select(curve, 12.92 * color, color <= vec3f(0.0031308));
}

// A pixel on its way through the steps below.
struct Pixel {
  index: vec2u,
  color: vec3f,
  blurred: vec3f,
  coverage: f32,
  // Where nothing covers the pixel, glow is a veil that is as opaque as it is bright.
  veil: f32,
}

fn alphaOf(pixel: Pixel) -> f32 {
  return pixel.coverage + (1.0 - pixel.coverage) * pixel.veil;
}

// What the colour is divided by while it is developed.
fn weightOf(pixel: Pixel) -> f32 {
#if SCENE_LINEAR && PREMULTIPLIED
  // Only this output can hold light that covers nothing.
  return select(1.0, alphaOf(pixel), alphaOf(pixel) > 0.0);
#else
  return alphaOf(pixel);
#endif
}

fn fetch(index: vec2u) -> Pixel {
  let uv = (vec2f(index) + 0.5) * output.pixelToUv;
  let scene = finiteColor(textureSampleLevel(sceneColor, nearestClamp, uv, 0.0));
  var pixel = Pixel(index, scene.rgb * exposure, vec3f(0.0), min(scene.a, 1.0), 0.0);
#if has(glow)
  pixel.blurred = textureSampleLevel(glow, linearClamp, uv, 0.0).rgb;
#endif
  return pixel;
}

fn addGlowAndUnpremultiply(fetched: Pixel) -> Pixel {
  var pixel = fetched;
#if has(glow)
  let spread = glowOver(pixel.color, pixel.blurred, glowShape);
  pixel.color += spread;
  pixel.veil = min(maxOf(spread), 1.0);
#endif
  pixel.color = min(pixel.color * (1.0 / max(weightOf(pixel), 1e-9)), vec3f(BRIGHTEST));
  return pixel;
}

fn develop(exposed: Pixel) -> Pixel {
  var pixel = exposed;
#if SCENE_LINEAR
  pixel.color = min(gradeScene(pixel.color), vec3f(output.largest));
#else
  pixel.color = $TONE_MAP(gradeScene(pixel.color));
#endif
  return pixel;
}

fn finish(developed: Pixel) -> Pixel {
  var pixel = developed;
#if !SCENE_LINEAR
  pixel.color = gradeToneMapped(pixel.color);
#endif
  pixel.color = select(vec3f(0.0), pixel.color, weightOf(pixel) > 0.0);
  return pixel;
}

fn encode(pixel: Pixel) -> vec4f {
  var color = pixel.color;
  var alpha = alphaOf(pixel);
  var weight = weightOf(pixel);
#if BACKGROUND
  // It joins after all that would change it, and glow can only lighten it.
  color = color * weight + output.background * (1.0 - pixel.coverage) * (1.0 - saturate(color * pixel.veil));
  alpha = 1.0;
  weight = 1.0;
#endif
#if SRGB
  color = encodeSrgb(color);
#endif
#if PREMULTIPLIED
  color *= weight;
#endif
#if DITHER
  color = dither(color, pixel.index, output.ditherSteps);
#endif
  return vec4f(color, alpha);
}

fn shadePixel(index: vec2u) -> vec4f {
  return encode(finish(develop(addGlowAndUnpremultiply(fetch(index)))));
}

#if FOUR_ROWS
// Each step waits for the last, so a CPU is kept busy only if it takes them for several pixels.
fn shadeFourRows(top: vec2u) -> mat4x4f {
  let a = array(fetch(top), fetch(top + vec2u(0u, 1u)), fetch(top + vec2u(0u, 2u)), fetch(top + vec2u(0u, 3u)));
  let b = array(
    addGlowAndUnpremultiply(a[0]), addGlowAndUnpremultiply(a[1]),
    addGlowAndUnpremultiply(a[2]), addGlowAndUnpremultiply(a[3]));
  let c = array(develop(b[0]), develop(b[1]), develop(b[2]), develop(b[3]));
  let d = array(finish(c[0]), finish(c[1]), finish(c[2]), finish(c[3]));
  return mat4x4f(encode(d[0]), encode(d[1]), encode(d[2]), encode(d[3]));
}
#endif
