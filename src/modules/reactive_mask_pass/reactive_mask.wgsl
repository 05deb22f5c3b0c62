// Marks the pixels whose history is to be dropped: colour in red, and occlusion in green.
#include "weft/depth.wgsl"
#include "weft/fullscreen.wgsl"

struct Surface {
  id: u32,
  isColorOnly: u32,
}

// In world space. least.w is its green.
struct Box {
  least: vec4f,
  most: vec4f,
}

var sceneId: texture_2d<u32>;
var sceneDepthAttachment: texture_depth_2d;
var<storage> surfaces: array<Surface>;
var<storage> boxes: array<Box>;
// Of surfaces, and of boxes.
var<uniform> counts: vec2u;
// Zero if no sun casts shadows.
var<uniform> toSun: vec3f;
var given: texture_2d<f32>;
var<uniform> channels: vec4f;

fn marksOfSurface(pixel: vec2i) -> vec2f {
  let id = textureLoad(sceneId, clamp(pixel, vec2i(0), vec2i(view.size) - 1), 0).x;
  var first = 0u;
  var last = counts.x - 1u;
  while (first < last) {
    let middle = (first + last) / 2u;
    let isBefore = surfaces[middle].id < id;
    first = select(first, middle + 1u, isBefore);
    last = select(middle, last, isBefore);
  }
  return vec2f(1.0, f32(surfaces[first].isColorOnly == 0u)) * f32(surfaces[first].id == id);
}

// Whether a ray meets the box within `end` times its direction.
fn meets(box: Box, margin: f32, start: vec3f, direction: vec3f, end: f32) -> bool {
  let inverse = 1.0 / select(direction, vec3f(1e-9), abs(direction) < vec3f(1e-9));
  let a = (box.least.xyz - margin - start) * inverse;
  let b = (box.most.xyz + margin - start) * inverse;
  let enters = min(a, b);
  let leaves = max(a, b);
  return max(max(enters.x, enters.y), max(enters.z, 0.0)) <=
         min(min(leaves.x, leaves.y), min(leaves.z, end));
}

// Distances are along the view axis.
fn marksOfBoxes(position: vec2f) -> vec2f {
  let depth = textureLoad(sceneDepthAttachment, vec2u(position), 0);
  let end = linearizeDepth(depth);
  let start = worldPositionAt(position, 0.0);
  let along = worldPositionAt(position, 1.0) - start;
  let isLit = depth > 0.0 && any(toSun != vec3f(0.0));
  var marks = vec2f(0.0);
  for (var index = 0u; index < counts.y; index++) {
    let box = boxes[index];
    let distance = max(distanceAlongView(0.5 * (box.least.xyz + box.most.xyz)), 0.0);
    // A pixel and a half, which the jitter and the filter reach.
    let margin = 3.0 * view.unprojection.y / view.size.y *
                 select(min(distance, end), 1.0, view.orthographic != 0u);
    if (meets(box, margin, start, along, end)) {
      marks = max(marks, vec2f(1.0, box.least.w));
    }
    // Geometry that has changed takes its shadow with it.
    if (isLit && box.least.w > 0.0 && meets(box, margin, start + along * end, toSun, 3e38)) {
      marks.x = 1.0;
    }
  }
  return marks;
}

@fragment
fn mark(input: FullscreenVertex) -> @location(0) vec4f {
#if has(given)
  let texel = vec2u(input.uv * vec2f(textureDimensions(given)));
  return channels * textureLoad(given, texel, 0).r;
#else
  var marks = vec2f(0.0);
#if has(surfaces)
  for (var tap = 0; tap < 9; tap++) {
    marks = max(marks, marksOfSurface(vec2i(input.position.xy) + vec2i(tap % 3, tap / 3) - 1));
  }
#endif
#if has(boxes)
  marks = max(marks, marksOfBoxes(input.position.xy));
#endif
  return vec4f(marks, 0.0, 0.0);
#endif
}
