// Writes the colour history. Where glass covers a pixel, it leaves a gap for keep_glass.wgsl.
#include "history.wgsl"
#include "weft/pixel_pass.wgsl"

var sceneColorNoFog: texture_2d<f32>;
var opaqueDepth: texture_depth_2d;
var tracedDepth: texture_depth_2d;

fn shadePixel(pixel: vec2u) -> vec4f {
  let depth = textureLoad(opaqueDepth, pixel, 0);
#if has(tracedDepth)
  if (textureLoad(tracedDepth, pixel, 0) > depth) {
    return vec4f(GAP);
  }
#endif
  return historyTexel(textureLoad(sceneColorNoFog, pixel, 0).rgb, depth);
}
