// Northern lights over a lake: weft effect aurora.wgsl
#include "weft/color.wgsl"
#include "weft/noise.wgsl"

var<uniform> time: f32;
var<uniform> resolution: vec2f;

// Looks up through 40 heights of one winding curtain.
fn curtains(point: vec2f, dither: f32) -> vec3f {
  var light = vec3f(0.0);
  for (var layer = 0.0; layer < 40.0; layer += 1.0) {
    let height = (layer + dither) / 40.0;
    let ground = vec2f(point.x, 1.0) * (1.0 + 1.3 * height) / (point.y + 0.22);
    let winding = valueNoise(ground * 0.5 + vec2f(0.08 * time, 3.0));
    let across = sin(1.1 * ground.y + 0.7 * ground.x + 5.0 * winding);
    let rays = 0.25 + valueNoise(vec2f(7.0 * ground.x + 0.5 * time, ground.y));
    let tint = mix(vec3f(0.05, 1.0, 0.35), vec3f(0.9, 0.1, 1.2), smoothstep(0.1, 0.9, height));
    light += tint * rays * exp(-22.0 * across * across - 2.6 * height);
  }
  return light * 0.09 * smoothstep(0.0, 0.3, point.y);
}

@fragment
fn effectFragment(input: EffectVertexOutput) -> @location(0) vec4f {
  let pixel = vec2u(input.position.xy);
  var point = (input.uv - vec2f(0.5, 0.24)) * vec2f(resolution.x / resolution.y, 1.0);
  let water = step(point.y, 0.0);
  point.x += water * 0.04 * point.y * sin(9.0 / (point.y - 0.03) + 2.0 * time);
  point.y = abs(point.y) * (1.0 + 0.6 * water);

  let star = pow(whiteNoise(pixel, 1u), 1500.0) * (1.0 - water) * point.y;
  let night = vec3f(0.012, 0.035, 0.07) * exp(-3.0 * point.y);
  let sky = night + star + curtains(point, gradientNoise(pixel, 0u));
  let ridge = 0.11 * valueNoise(vec2f(3.0 * point.x, 7.0))
    + 0.025 * valueNoise(vec2f(13.0 * point.x, 1.0)) + 0.006 * valueNoise(vec2f(60.0 * point.x));
  let color = mix(vec3f(0.001, 0.003, 0.006), sky, saturate((point.y - ridge) * resolution.y));
  return vec4f(linearToSrgb((1.0 - exp(-color)) * (1.0 - 0.5 * water)), 1.0);
}
