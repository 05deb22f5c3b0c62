#include "weft/lights.wgsl"

// A sphere around all that a light reaches.
fn reachOf(light: Light) -> vec4f {
  let position = light.position - lightInfo.offset;
  if (light.inverseRangeSquared == 0.0) {
    return vec4f(position, 1e30);
  }
  let range = inverseSqrt(light.inverseRangeSquared);
  let cosine = -light.coneOffset / max(light.coneScale, 1e-9);
  // A narrow cone fits a sphere through its tip and its rim.
  let along = select(0.0, 0.5 * range / cosine, cosine > 0.5);
  return vec4f(position + light.direction * along, select(range, along, cosine > 0.5) * 1.001);
}
