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

// From exposed colour to the output's linear colour. Neither is premultiplied.
fn develop(exposed: vec3f) -> vec3f {
  let graded = gradeScene(min(exposed, vec3f(BRIGHTEST)));
#if SCENE_LINEAR
  return min(graded, vec3f(output.largest));
#else
  return gradeToneMapped($TONE_MAP(graded));
#endif
}

// linearToSrgb for 0 to 1, within a three-hundredth of an 8-bit step. In software, this polynomial
// in the fourth root takes a third of the time of a power.
fn encodeSrgb(color: vec3f) -> vec3f {
  let root = sqrt(color);
  let t = sqrt(root);
  let curve = (0.1615826 * t - 0.0612458) + root * (1.2550375 - 0.5733281 * t) +
    color * (0.2833345 - 0.0653807 * t);
  return select(curve, 12.92 * color, color <= vec3f(0.0031308));
}

fn shadePixel(pixel: vec2u) -> vec4f {
  let uv = (vec2f(pixel) + 0.5) * output.pixelToUv;
  let scene = finiteColor(textureSampleLevel(sceneColor, nearestClamp, uv, 0.0));
  let coverage = min(scene.a, 1.0);
  var light = scene.rgb * exposure;
  // Where nothing covers the pixel, glow is a veil that is as opaque as it is bright.
  var veil = 0.0;
#if has(glow)
  let blurred = textureSampleLevel(glow, linearClamp, uv, 0.0);
  let spread = glowOver(light, blurred.rgb, glowShape);
  light += spread;
  veil = min(maxOf(spread), 1.0);
#endif
  var alpha = coverage + (1.0 - coverage) * veil;
#if SCENE_LINEAR && PREMULTIPLIED
  // Only this output can hold light that covers nothing.
  var weight = select(1.0, alpha, alpha > 0.0);
#else
  var weight = alpha;
#endif
  var color = select(vec3f(0.0), develop(light * (1.0 / max(weight, 1e-9))), weight > 0.0);

#if BACKGROUND
  // It joins after all that would change it, and glow can only lighten it.
  color = color * weight + output.background * (1.0 - coverage) * (1.0 - saturate(color * veil));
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
  color = dither(color, pixel, output.ditherSteps);
#endif
  return vec4f(color, alpha);
}
