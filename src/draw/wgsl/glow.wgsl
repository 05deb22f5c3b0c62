// What the maker of a glow and its user agree on. All colours are exposed.
#include "weft/math.wgsl"

struct GlowShape {
  intensity: f32,
  threshold: f32,
  limit: f32,
}

// The part of a colour that spreads. It is exactly nothing up to the threshold, eases in above it,
// and stops at the limit, so that a firefly cannot flood the picture.
fn brightPart(color: vec3f, shape: GlowShape) -> vec3f {
  let peak = max(maxOf(color), 1e-9);
  let excess = max(peak - shape.threshold, 0.0);
  return color * (min(excess * (excess / peak), shape.limit) / peak);
}

// What to add to `color`, given the blurred bright parts around it. Only what the surroundings
// have over the pixel itself counts, so an evenly bright area keeps its value.
fn glowOver(color: vec3f, blurred: vec3f, shape: GlowShape) -> vec3f {
  return shape.intensity * max(blurred - brightPart(color, shape), vec3f(0.0));
}
