// Makes a mip of every layer from the one above it. Sides are powers of two, so one tap is the mean.
#include "weft/color.wgsl"
#include "weft/samplers.wgsl"

var larger: texture_2d_array<f32>;
var smaller: texture_storage_2d_array<rgba8unorm, write>;
var<uniform> isSrgb: u32;

@compute @workgroup_size(16, 4)
fn halveLayers(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(smaller);
  if (any(id.xy >= size)) {
    return;
  }
  var mean = textureSampleLevel(larger, linearClamp, (vec2f(id.xy) + 0.5) / vec2f(size), id.z, 0.0);
  if (isSrgb != 0u) {
    mean = vec4f(linearToSrgb(mean.rgb), mean.a);
  }
  textureStore(smaller, id.xy, id.z, mean);
}
