// Mist that lies on the ground: weft render scene.glb --effect mist.wgsl -o mist.png
#include "weft/depth.wgsl"
#include "weft/effect.wgsl"

var sceneColor: texture_2d<f32>;
var linearDepth: texture_2d<f32>;

// In metres above y = 0, where it has thinned to a third.
const HEIGHT = 0.5;

@fragment
fn effectFragment(input: EffectVertexOutput) -> @location(0) vec4f {
  let depth = signalAt(linearDepth, input.uv).r;
  let position = worldPositionAt(textureUv(input.uv) * view.size, depth) + view.originHigh;
  let mist = select(0.0, 0.7 * exp(-max(position.y, 0.0) / HEIGHT), depth > 0.0);
  return mix(sampleAt(sceneColor, input.uv), vec4f(0.5, 0.55, 0.6, 1.0), mist);
}
