// What a material's own code is given. It may define either or both of these:
//
//   fn customSurface(point: SurfacePoint, surface: ptr<function, Surface>)
//   fn displace(point: VertexPoint) -> vec3f
#include "weft/fragment.wgsl"
#include "weft/surface.wgsl"

struct SurfacePoint {
  fragment: Fragment,
  // In the scene's own world space, unlike the fragment's, and so less precise far from its origin.
  position: vec3f,
  time: f32,
  parameters: array<vec4f, 4>,
}

struct VertexPoint {
  // In the mesh's space, after morphs and skinning.
  position: vec3f,
  normal: vec3f,
  time: f32,
  parameters: array<vec4f, 4>,
}
