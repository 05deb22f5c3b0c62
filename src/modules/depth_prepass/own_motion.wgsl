// How the surface that a pixel shows has moved by itself.
#include "weft/scene.wgsl"
#include "weft/velocity.wgsl"
#include "weft/visibility.wgsl"

var surfaceMotion: texture_2d<f32>;

fn motionOfInstance(position: vec3f, record: DrawRecord) -> vec3f {
  let now = instances[record.instance];
  let before = previousInstances[record.instance];
  // The inverse's rows are the normal matrix's columns, up to one factor of either sign.
  let inverse = cofactorsOf(linearPart(now), false);
  let factor = dot(inverse[0], linearPart(now)[0]);
  let scaled = (position - translationFromOrigin(now)) * inverse;
  let inMesh = scaled * select(1.0 / factor, 0.0, factor == 0.0);
  // As differences, so that an instance at rest has exactly none.
  let turned = (linearPart(before) - linearPart(now)) * inMesh;
  return turned + (translationFromOrigin(before) - translationFromOrigin(now));
}

// From the world position that a pixel shows to where that was in the last frame.
fn ownMotionAt(pixel: vec2u, position: vec3f) -> vec4f {
#if has(surfaceMotion)
  return textureLoad(surfaceMotion, pixel, 0);
#else
#if has(visibility)
  let record = visibleAt(pixel).record;
  if (record != NO_RECORD) {
    return vec4f(motionOfInstance(position, drawRecords[record]), 0.0);
  }
#endif
  return vec4f(0.0);
#endif
}
