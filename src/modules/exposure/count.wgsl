// Counts a grid of pixels into the histogram, each by its alpha.
#include "weft/color.wgsl"
#include "weft/histogram.wgsl"

const SAMPLES_PER_THREAD = 8u;
const FULL_WEIGHT = 1024.0;

var sceneColor: texture_2d<f32>;
var<uniform> grid: vec2u;
var<storage, read_write> histogram: array<atomic<u32>, BINS>;
var<workgroup> partial: array<atomic<u32>, BINS>;

fn count(color: vec4f) {
  let weight = min(color.a, 1.0) * FULL_WEIGHT;
  let brightness = luminance(unpremultiply(color));
  let place = select(0.0, binOfStops(log2(max(brightness, 1e-30))), brightness > 0.0);
  // Sharing a sample between two bins keeps its exact value in their mean, so the exposure does
  // not move in steps.
  let lower = min(u32(place), BINS - 2u);
  let upperWeight = u32(weight * (place - f32(lower)));
  atomicAdd(&partial[lower], u32(weight) - upperWeight);
  atomicAdd(&partial[lower + 1u], upperWeight);
}

// It has a thread for each bin.
@compute @workgroup_size(32, 2)
fn countGrid(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) bin: u32) {
  // WGSL promises zeros, but lavapipe 22.3 does not deliver them.
  atomicStore(&partial[bin], 0u);
  workgroupBarrier();
  let spacing = vec2f(textureDimensions(sceneColor)) / vec2f(grid);
  for (var row = 0u; row < SAMPLES_PER_THREAD; row++) {
    let cell = vec2u(id.x, id.y * SAMPLES_PER_THREAD + row);
    if (all(cell < grid)) {
      count(finiteColor(textureLoad(sceneColor, vec2u((vec2f(cell) + 0.5) * spacing), 0)));
    }
  }
  workgroupBarrier();
  atomicAdd(&histogram[bin], atomicLoad(&partial[bin]));
}
