// The vertex stage for SceneRenderer, and the way from its output to a Fragment. Where no material
// is bound, as for plain surfaces in a depth pass, it passes on the position and the record alone.
#include "weft/fragment.wgsl"

struct Varyings {
  // Invariant, so that every pass finds the same depth.
  @builtin(position) @invariant clip: vec4f,
  @location(0) @interpolate(flat) record: u32,
#if MATERIAL_MAPS
  @location(1) @interpolate(flat) materialAndFlags: vec2u,
  @location(2) position: vec3f,
  @location(3) normal: vec3f,
#if UV0 || UV1
  @location(4) uvs: vec4f,
#endif
#if TANGENTS
  @location(5) tangent: vec4f,
#endif
#if VERTEX_COLORS
  @location(6) color: vec4f,
#endif
#if MOTION
  @location(7) motion: vec3f,
#endif
#endif
}

// Two pixels' width towards the eye, so that a line or a point on a surface wins the depth test.
fn lift(position: vec3f) -> vec3f {
  let pixelsPerUnit = 0.5 * view.size.y * length(transpose(view.clipFromWorld)[1].xyz);
  return 2.0 / pixelsPerUnit * select(view.eye - position, cameraBackward(), view.orthographic != 0u);
}

@vertex
fn transformVertex(
  @builtin(vertex_index) pageVertex: u32,
  @location(0) meshPosition: vec3f,
  @location(1) packedNormal: u32,
  @location(2) recordIndex: u32,
) -> Varyings {
  let instance = instances[drawRecords[recordIndex].instance];
  let position = toWorld(instance, meshPosition);
  var out: Varyings;
#if LIFTS_OFF_SURFACES
  out.clip = view.clipFromWorld * vec4f(position + lift(position), 1.0);
#else
  out.clip = view.clipFromWorld * vec4f(position, 1.0);
#endif
  out.record = recordIndex;
#if MATERIAL_MAPS
  let record = drawRecords[recordIndex];
  let vertex = pageVertex - record.firstVertex;
  out.materialAndFlags = vec2u(record.material, record.flags);
  out.position = position;
  out.normal = normalMatrix(instance, record.flags) * unpackDirection(packedNormal);
#if UV0 || UV1
  out.uvs = vec4f(loadUv(record, vertex, HAS_UV0), loadUv(record, vertex, HAS_UV1));
#endif
#if TANGENTS
  let tangent = loadTangent(record, vertex);
  out.tangent = vec4f(linearPart(instance) * tangent.xyz, tangent.w);
#endif
#if VERTEX_COLORS
  out.color = loadColor(record, vertex);
#endif
#if MOTION
  out.motion = motionOfVertex(record, vertex);
#endif
#endif
  return out;
}

#if MATERIAL_MAPS
#include "weft/material.wgsl"

// Discards the fragment if a masked material does not cover it.
fn rasterFragment(in: Varyings, isFront: bool) -> Fragment {
  var fragment: Fragment;
  fragment.pixel = vec2u(in.clip.xy);
  fragment.record = in.record;
  fragment.material = in.materialAndFlags.x;
  fragment.flags = in.materialAndFlags.y;
  fragment.position = in.position;
  fragment.color = vec4f(1.0);
  var frame = SurfaceFrame(cross(dpdx(in.position), dpdy(in.position)), in.normal, dpdx(in.normal), dpdy(in.normal), vec4f(0.0), isFront);
#if UV0 || UV1
  let dx = dpdx(in.uvs);
  let dy = dpdy(in.uvs);
  fragment.uv0 = Uv(in.uvs.xy, dx.xy, dy.xy);
  fragment.uv1 = Uv(in.uvs.zw, dx.zw, dy.zw);
#endif
#if TANGENTS
  frame.tangent = in.tangent;
#endif
#if VERTEX_COLORS
  fragment.color = in.color;
#endif
#if MOTION
  fragment.motion = in.motion;
#endif
  orientFragment(&fragment, frame);
#if ALPHA_MASK
  if (!isCovered(fragment)) {
    discard;
  }
#endif
  return fragment;
}
#endif

// For passes that need to know only whether the surface is there.
fn discardUncovered(in: Varyings) {
#if ALPHA_MASK
  _ = rasterFragment(in, true);
#endif
}
