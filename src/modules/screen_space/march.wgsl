// Follows a ray through the depth pyramid (Uludag 2014, "Hi-Z Screen-Space Cone-Traced
// Reflections"). In pixels and stored depth a ray is a straight line, under either projection.
#include "weft/depth_normals.wgsl"
#include "weft/reduced.wgsl"

var tracedDepth: texture_depth_2d;
var hiZ: texture_2d<f32>;

struct ScreenRay {
  origin: vec3f,
  // A unit of it crosses one row or column of pixels.
  step: vec3f,
  // Where it leaves the view.
  end: f32,
}

// From a position and a direction in view space.
fn screenRay(position: vec3f, direction: vec3f) -> ScreenRay {
  let start = view.clipFromWorld * vec4f(directionToWorld(position) + view.eye, 1.0);
  let heading = view.clipFromWorld * vec4f(directionToWorld(direction), 0.0);
  let ndc = start.xyz / start.w;
  let toPixels = vec3f(vec2f(0.5, -0.5) * view.size, 1.0);
  let origin = ndc * toPixels + vec3f(0.5 * view.size, 0.0);
  let along = (heading.xyz - ndc * heading.w) * toPixels;
  let unit = along / max(max(abs(along.x), abs(along.y)), 1e-12);
  let step = select(unit, vec3f(1e-20), abs(unit) < vec3f(1e-20));
  let ends = (select(vec3f(0.0), vec3f(view.size, 1.0), step > vec3f(0.0)) - origin) / step;
  return ScreenRay(origin, step, 0.9999 * min(ends.x, min(ends.y, ends.z)));
}

// A cell of level 0 is a pixel, and each level doubles its side.
fn nearestIn(cell: vec2f, level: i32) -> f32 {
  if (level == 0) {
    return textureSampleLevel(tracedDepth, nearestClamp, (cell + 0.5) * (1.0 / view.size), 0);
  }
  return textureLoad(hiZ, floorToInt2(cell), level - 1).x;
}

fn powerOfTwo(exponent: i32) -> f32 {
  return bitcast<f32>((127 + exponent) << 23u);
}

struct Hit {
  pixel: vec2i,
  // 0 for a miss. It falls as the ray passes further behind what it is taken to hit.
  certainty: f32,
}

// Surfaces are taken to be `thickness` deep, as a share of the picture's height.
fn march(ray: ScreenRay, steps: u32, thickness: f32) -> Hit {
  let forward = vec2f(ray.step.xy > vec2f(0.0));
  let inverse = 1.0 / ray.step;
  let toBorder = 0.02 * forward - 0.01 - ray.origin.xy;
  let top = i32(textureNumLevels(hiZ));
  var level = 0;
  var travelled = 0.0;
  var stride = 0.0;
  var left = steps;
  var cell: vec2f;
  var certainty = 0.0;
  loop {
    let at = ray.origin + ray.step * travelled;
    cell = floor(clamp(at.xy, vec2f(0.0), view.size - 1.0) * powerOfTwo(-level));
    let nearest = nearestIn(cell, level);
    let exits = ((cell + forward) * powerOfTwo(level) + toBorder) * inverse.xy;
    let exit = min(min(exits.x, exits.y), ray.end);
    let depthAtExit = ray.origin.z + ray.step.z * exit;
    if (min(at.z, depthAtExit) >= nearest) {
      travelled = exit;
      level = min(level + 1, top);
      stride = 0.0;
    } else if (level > 0) {
      travelled = select(travelled, (nearest - ray.origin.z) * inverse.z, at.z > nearest);
      level--;
    } else {
      let surface = linearizeDepth(nearest);
      let behind = linearizeDepth(max(at.z, depthAtExit)) - surface;
      let depth = max(thickness * view.size.y, 4.0) * pixelExtentAt(surface).y;
      certainty = saturate(2.0 - 2.0 * behind / depth);
      // The pyramid cannot skip what the ray passes behind, so the steps grow instead.
      travelled = exit + stride;
      stride += 0.002 * view.size.y;
    }
    continuing {
      left--;
      break if certainty > 0.0 || left == 0u || !(travelled < ray.end);
    }
  }
  return Hit(floorToInt2(cell), select(0.0, certainty, ray.end > 0.0));
}
