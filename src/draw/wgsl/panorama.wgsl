// Equirectangular images: u = 0.5 + atan2(z, x) / 2π, with +Y at the top.
#include "weft/math.wgsl"
#include "weft/samplers.wgsl"

// `footprint` is the angle to average over, in radians.
fn samplePanorama(image: texture_2d<f32>, direction: vec3f, footprint: f32) -> vec3f {
  let height = f32(textureDimensions(image).y);
  let mip = max(log2(max(footprint * height / PI, 1e-9)), 0.0);
  // The sampler repeats, which is right around the horizon but must not join the poles.
  let margin = min(0.5 * exp2(ceil(mip)) / height, 0.5);
  let v = clamp(acos(clamp(direction.y, -1.0, 1.0)) / PI, margin, 1.0 - margin);
  let u = 0.5 + atan2(direction.z, select(direction.x, 1e-20, direction.x == 0.0)) / (2.0 * PI);
  return textureSampleLevel(image, linearRepeat, vec2f(u, v), mip).rgb;
}
