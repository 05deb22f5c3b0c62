// A drifting relief map, whose lines stay a pixel wide through derivatives. The mouse raises a hill.
//   weft effect contours.wgsl
#include "weft/noise.wgsl"

var<uniform> time: f32;
var<uniform> resolution: vec2f;
var<uniform> mouse: vec2f;

fn elevation(point: vec2f) -> f32 {
  var sum = 0.0;
  var weight = 0.56;
  var at = 2.2 * point + 0.05 * time;
  for (var octave = 0; octave < 5; octave++) {
    sum += weight * valueNoise(at);
    at = mat2x2f(1.6, 1.2, -1.2, 1.6) * at + 5.0;
    weight *= 0.42;
  }
  let fromMouse = point - mouse / resolution.y;
  return sum + 0.25 * exp(-40.0 * dot(fromMouse, fromMouse));
}

fn contour(level: f32, pixels: f32) -> f32 {
  return saturate(0.5 + pixels / 2.0 - abs(fract(level + 0.5) - 0.5) / fwidth(level));
}

@fragment
fn effectFragment(input: EffectVertexOutput) -> @location(0) vec4f {
  let height = elevation(input.uv * resolution / resolution.y) - 0.42;
  let terrace = floor(height * 40.0) / 40.0;
  let sea = mix(vec3f(0.62, 0.8, 0.82), vec3f(0.13, 0.33, 0.5), saturate(-4.0 * terrace));
  let lowland = mix(vec3f(0.93, 0.9, 0.74), vec3f(0.87, 0.6, 0.38), saturate(3.6 * terrace));
  let land = mix(lowland, vec3f(0.55, 0.27, 0.24), smoothstep(0.22, 0.45, terrace));
  let relief = 1.0 + 0.05 * (dpdxFine(height) + dpdyFine(height)) * resolution.y;
  let paper = select(sea, land * relief, height > 0.0);
  let ink = max(0.25 * contour(height * 40.0, 0.9), 0.6 * contour(height * 8.0, 1.3));
  return vec4f(mix(paper, vec3f(0.16, 0.14, 0.18), ink), 1.0);
}
