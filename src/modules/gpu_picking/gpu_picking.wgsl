#include "weft/depth.wgsl"
#include "weft/visibility.wgsl"

struct Answer {
  position: vec3f,
  record: u32,
}

var depth: texture_depth_2d;
// In pixels of the render size.
var<storage> positions: array<vec2f>;
var<storage, read_write> answers: array<Answer>;

@compute @workgroup_size(1)
fn pick(@builtin(global_invocation_id) id: vec3u) {
  var answer = Answer(vec3f(0.0), NO_RECORD);
  if (all(positions[id.x] < view.size)) {
    let pixel = vec2u(positions[id.x]);
    let distance = linearizeDepth(textureLoad(depth, pixel, 0));
    answer = Answer(worldPositionAt(vec2f(pixel) + 0.5, distance), visibleAt(pixel).record);
  }
  answers[id.x] = answer;
}
