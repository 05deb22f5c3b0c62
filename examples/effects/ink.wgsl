// Pen lines along silhouettes and creases: weft render scene.glb --effect ink.wgsl -o ink.png
#include "weft/effect.wgsl"

var sceneColor: texture_2d<f32>;
var linearDepth: texture_2d<f32>;
var sceneNormal: texture_2d<f32>;
var<uniform> resolution: vec2f;

// Inverse depth is linear across a plane, so its second difference is zero away from edges.
fn nearness(uv: vec2f) -> f32 {
  let depth = signalAt(linearDepth, uv).r;
  return select(0.0, 1.0 / depth, depth > 0.0);
}

fn edgeAlong(uv: vec2f, reach: vec2f) -> f32 {
  let near = vec3f(nearness(uv - reach), nearness(uv), nearness(uv + reach));
  let jump = abs(near.x + near.z - 2.0 * near.y) / max(near.x + near.y + near.z, 1e-20);
  let turn = distance(signalAt(sceneNormal, uv - reach).xyz, signalAt(sceneNormal, uv + reach).xyz);
  return max(smoothstep(0.005, 0.02, jump), smoothstep(0.6, 1.1, turn));
}

@fragment
fn effectFragment(input: EffectVertexOutput) -> @location(0) vec4f {
  // Averaging four directions smooths the steps of the lines.
  var ink = 0.0;
  for (var way = 0; way < 4; way++) {
    let reach = array(vec2f(1, 0), vec2f(0, 1), vec2f(1, 1), vec2f(1, -1))[way];
    ink += 0.25 * edgeAlong(input.uv, reach * round(max(resolution.y / 720.0, 1.0)) / resolution);
  }
  return mix(sampleAt(sceneColor, input.uv), vec4f(0.0, 0.0, 0.0, 1.0), ink * (2.0 - ink));
}
