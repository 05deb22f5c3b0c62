#include "weft/forward.wgsl"

struct Highlight {
  color: vec3f,
  id: u32,
}

var sceneId: texture_2d<u32>;
var<uniform> highlight: Highlight;

@fragment
fn drawHidden(in: Varyings, @builtin(front_facing) isFront: bool) -> @location(0) vec4f {
  let fragment = rasterFragment(in, isFront);
  // Where the node hides only itself, it is already in view.
  if (textureLoad(sceneId, fragment.pixel, 0).r == highlight.id) {
    discard;
  }
  let rim = 1.0 - saturate(dot(fragment.normal, directionToEye(fragment.position)));
  return vec4f(highlight.color * view.preExposure, 1.0) * mix(0.25, 1.0, rim);
}
