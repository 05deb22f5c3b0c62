// Four-colour print. It samples `presentedColor`, so it runs on the finished picture:
//   weft render scene.glb --effect halftone.wgsl -o print.png
#include "weft/effect.wgsl"

var presentedColor: texture_2d<f32>;
var<uniform> resolution: vec2f;

fn inksAt(pixel: vec2f) -> vec4f {
  let inks = 1.0 - saturate(sampleAt(presentedColor, pixel / resolution).rgb);
  let black = pow(min(inks.r, min(inks.g, inks.b)), 2.0);
  return vec4f((inks - black) / max(1.0 - black, 0.01), black);
}

// How much of the pixel the dots of one ink cover. Each ink has its own screen angle.
fn screen(pixel: vec2f, ink: u32, degrees: f32) -> f32 {
  let pitch = max(resolution.y / 120.0, 5.0);
  let angle = radians(degrees);
  let turn = mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle));
  let grid = turn * pixel / pitch;
  let radius = 0.58 * sqrt(inksAt(round(grid) * turn * pitch)[ink]);
  return saturate((radius - distance(grid, round(grid))) * pitch + min(0.5, radius * pitch));
}

@fragment
fn effectFragment(input: EffectVertexOutput) -> @location(0) vec4f {
  let pixel = input.uv * resolution;
  var color = vec3f(0.98, 0.96, 0.9);
  color *= mix(vec3f(1.0), vec3f(0.05, 0.8, 0.95), screen(pixel, 0u, 15.0));
  color *= mix(vec3f(1.0), vec3f(0.97, 0.15, 0.7), screen(pixel, 1u, 75.0));
  color *= mix(vec3f(1.0), vec3f(1.0, 0.95, 0.1), screen(pixel, 2u, 0.0));
  color *= mix(vec3f(1.0), vec3f(0.12), screen(pixel, 3u, 45.0));
  return vec4f(color, sampleAt(presentedColor, input.uv).a);
}
