// A point on a surface, as either opaque path hands it to materials and lighting. Gradients are
// explicit because compute shaders have none of their own.
#include "weft/scene.wgsl"

// A texture coordinate, and how it changes to the next pixel across and down.
struct Uv {
  value: vec2f,
  dx: vec2f,
  dy: vec2f,
}

struct Fragment {
  pixel: vec2u,
  record: u32,
  material: u32,
  flags: u32,
  position: vec3f,
  // Unit vectors on the side that is seen: the triangle's own, and the interpolated one.
  faceNormal: vec3f,
  normal: vec3f,
  // How much the normal changes over the pixel, squared.
  normalVariance: f32,
  // These are set only if the material needs them.
  tangent: vec3f,
  bitangent: vec3f,
  uv0: Uv,
  uv1: Uv,
  color: vec4f,
  // With MOTION defined: to where this point was in the last frame.
  motion: vec3f,
}

// Vectors in world space. All but the face's normal are interpolated, and may have any length.
struct SurfaceFrame {
  face: vec3f,
  normal: vec3f,
  normalDx: vec3f,
  normalDy: vec3f,
  tangent: vec4f,
  isFront: bool,
}

// Even for a triangle whose area squared is too small for a float.
fn unitFace(face: vec3f) -> vec3f {
  return safeNormalize(face / max(maxOf(abs(face)), 1e-36));
}

fn orientFragment(fragment: ptr<function, Fragment>, frame: SurfaceFrame) {
  let facing = select(-frame.face, frame.face, dot(frame.face, directionToEye((*fragment).position)) >= 0.0);
  let side = select(-1.0, 1.0, frame.isFront);
  let inverseLength = inverseSqrt(max(dot(frame.normal, frame.normal), 1e-36));
  let isFlat = ((*fragment).flags & FLAT_SHADED) != 0u;
  let normal = select(frame.normal * (inverseLength * side), facing, isFlat);
  let change = dot(frame.normalDx, frame.normalDx) + dot(frame.normalDy, frame.normalDy);
  (*fragment).faceNormal = facing;
  (*fragment).normal = normal;
  (*fragment).normalVariance = select(change * square(inverseLength * view.gradientScale), 0.0, isFlat);
#if TANGENTS
  let tangent = safeNormalize(frame.tangent.xyz - normal * dot(normal, frame.tangent.xyz));
  (*fragment).tangent = tangent * side;
  (*fragment).bitangent = cross(normal, tangent) * select(1.0, -1.0, frame.tangent.w < 0.0);
#endif
}
