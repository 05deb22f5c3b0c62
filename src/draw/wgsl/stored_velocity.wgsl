// Velocity from whichever of `motionVector` and `quadMotion` the pass samples, if either.
#include "weft/samplers.wgsl"
#include "weft/velocity.wgsl"

var motionVector: texture_2d<f32>;
var quadMotion: texture_2d<f32>;

// At a position in pixels. `atRest` is what the camera alone gives the surface there.
fn storedVelocityOr(atRest: vec2f, position: vec2f) -> vec2f {
#if has(motionVector)
  return textureSampleLevel(motionVector, nearestClamp, position * (1.0 / view.size), 0.0).xy;
#elif has(quadMotion)
  let uv = position * (0.5 / ceil(0.5 * view.size));
  let own = textureSampleLevel(quadMotion, nearestClamp, uv, 0.0).xy;
  return select(own, atRest, own.x == NO_OWN_MOTION);
#else
  return atRest;
#endif
}
