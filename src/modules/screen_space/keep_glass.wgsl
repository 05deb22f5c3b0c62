// Fills the gaps in the colour history with the glass that has since been drawn.
#include "history.wgsl"
#include "weft/pixel_pass.wgsl"
#if has(fog)
#include "weft/fog.wgsl"
#endif

var opaque: texture_2d<f32>;
var sceneColor: texture_2d<f32>;
var tracedDepth: texture_depth_2d;

fn shadePixel(pixel: vec2u) -> vec4f {
  let kept = textureLoad(opaque, pixel, 0);
  if (kept.a != GAP) {
    return kept;
  }
  let depth = textureLoad(tracedDepth, pixel, 0);
  var color = textureLoad(sceneColor, pixel, 0).rgb;
#if has(fog)
  // Glass is drawn with the fog in front of it, which has to be taken out again.
  let veil = veilBefore(worldPositionAt(vec2f(pixel) + 0.5, linearizeDepth(depth)));
  color = (color - veil.light) / max(veil.transmittance, vec3f(0.01));
#endif
  return historyTexel(color, depth);
}
