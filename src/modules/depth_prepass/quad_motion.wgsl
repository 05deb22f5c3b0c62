// The velocity of the nearest surface in each 2x2 pixels, where that moves by itself.
#include "own_motion.wgsl"
#include "weft/pixel_pass.wgsl"
#include "weft/samplers.wgsl"

var depth: texture_depth_2d;

fn shadePixel(quad: vec2u) -> vec4f {
  // Row by row. Past the picture's edge they repeat, and the first of equals is taken.
  let depths = textureGather(depth, nearestClamp, vec2f(2u * quad + 1u) / view.size).wzxy;
  let nearest = max(max(depths.x, depths.y), max(depths.z, depths.w));
  let isBelow = nearest > max(depths.x, depths.y);
  let pixel = 2u * quad + vec2u(vec2(nearest > select(depths.x, depths.z, isBelow), isBelow));
  let point = pointAt(pixel, nearest);
  let motion = ownMotionAt(pixel, point.xyz);
  let velocity = velocityFrom(projectPreviously(point + motion).xy, pixel);
  return vec4f(select(velocity, vec2f(NO_OWN_MOTION), all(motion == vec4f(0.0))), 0.0, 0.0);
}
