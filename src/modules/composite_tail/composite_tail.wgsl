// From premultiplied radiance to what the target stores.
#include "tone_maps.wgsl"
#include "weft/noise.wgsl"
#include "weft/pixel_pass.wgsl"

struct Composite {
  // sRGB, with an alpha of 1 or 0.
  background: vec4f,
  exposure: f32,
  ditherStep: f32,
}

var sceneColor: texture_2d<f32>;
var<uniform> composite: Composite;

fn shadePixel(pixel: vec2u) -> vec4f {
  let scene = finiteColor(textureLoad(sceneColor, pixel, 0));
  let coverage = min(scene.a, 1.0);
  let behind = vec4f(srgbToLinear(composite.background.rgb), composite.background.a) * (1.0 - coverage);
#if SCENE_LINEAR
  return vec4f(min(scene.rgb * composite.exposure, vec3f(HALF_MAX)), coverage) + behind;
#else
  let mapped = $TONE_MAP(unpremultiply(scene) * composite.exposure);
  let color = vec4f(mapped, 1.0) * coverage + behind;
  // Under half a step, so a value that the target can hold exactly is not changed.
  let dither = (gradientNoise(pixel, 0u) - 0.5) * 0.9 * composite.ditherStep;
  return vec4f(linearToSrgb(unpremultiply(color)) + dither, color.a);
#endif
}
