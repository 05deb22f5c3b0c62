// What each pixel's centre shows. Unless a normal, albedo or velocity is wanted, plain opaque
// surfaces are drawn with no material.
#include "weft/depth.wgsl"
#include "weft/forward.wgsl"

struct Outputs {
  // The draw record + 1, and then the bits of depth and velocity: as targets of their own, the
  // four would pass WebGPU's 32 bytes for a pixel.
  @location(0) hit: vec4u,
#if SHADED
  @location(1) normal: vec4f,
  @location(2) albedo: vec4f,
#endif
}

fn project(clipFromWorld: mat4x4f, position: vec3f) -> vec2f {
  let clip = clipFromWorld * vec4f(position, 1.0);
  return clip.xy / max(clip.w, 1e-9);
}

@fragment
fn describeSurface(in: Varyings, @builtin(front_facing) isFront: bool) -> Outputs {
  var outputs: Outputs;
  var depth = linearizeDepth(in.clip.z);
  var velocity = vec2f(0.0);
#if MATERIAL_MAPS
  let fragment = rasterFragment(in, isFront);
  let surface = surfaceOf(fragment);
  if (surface.alpha < 0.5) {
    discard;
  }
#if LIFTS_OFF_SURFACES
  depth = distanceAlongView(fragment.position);
#endif
#if SHADED
  outputs.normal = vec4f(surface.normal, 1.0);
  outputs.albedo = vec4f(surface.baseColor, 1.0);
#endif
#if MOTION
  velocity = project(view.clipFromWorld, fragment.position) -
    project(view.previousClipFromWorld, fragment.position + fragment.motion);
#endif
#endif
  outputs.hit = vec4u(in.record + 1u, bitcast<vec3u>(vec3f(depth, velocity)));
  return outputs;
}
