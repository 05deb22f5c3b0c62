// Lights that leave fading trails, by feeding the last frame back: weft effect fireflies.wgsl
#include "weft/effect.wgsl"

var<uniform> time: f32;
var<uniform> resolution: vec2f;
var previous: texture_2d<f32>;

fn flight(fly: f32, at: f32) -> vec2f {
  let slow = vec2f(sin(0.9 * at + 2.4 * fly), sin(1.3 * at + 1.1 * fly));
  let loops = vec2f(cos(3.7 * at + fly), sin(3.7 * at + fly));
  return vec2f(0.62, 0.3) * slow + 0.09 * loops;
}

@fragment
fn effectFragment(input: EffectVertexOutput) -> @location(0) vec4f {
  let point = (input.uv - 0.5) * resolution / resolution.y;
  var light = vec3f(0.02, 0.02, 0.06);
  for (var fly = 0.0; fly < 12.0; fly += 1.0) {
    // A short stroke, so that successive frames join up.
    let head = flight(fly, time);
    let stroke = flight(fly, time - 0.04) - head;
    let along = saturate(dot(point - head, stroke) / max(dot(stroke, stroke), 1e-9));
    let away = distance(point, head + along * stroke);
    let tint = 0.6 + 0.4 * cos(0.5 * fly + vec3f(0.0, 1.6, 3.6));
    light = max(light, 1.0 - exp(-tint * 0.008 / (away + 0.002)));
  }
  // The old picture is read from nearer the centre, so trails spread outwards as they fade.
  let trails = sampleAt(previous, 0.5 + (input.uv - 0.5) * 0.998).rgb * vec3f(0.975, 0.97, 0.985);
  return vec4f(max(light, trails), 1.0);
}
