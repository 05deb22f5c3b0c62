// The vertex stage for SceneRenderer, and the way from its output to a Fragment. Where no material
// is bound, as for plain surfaces in a depth pass, it passes on the position and the record alone.
#include "weft/fragment.wgsl"

struct Varyings {
  // Invariant, so that every pass finds the same depth.
  @builtin(position) @invariant clip: vec4f,
#if TRIANGLES
  // With CORNER_INDICES the triangle is this one. Otherwise, add the primitive index.
  @location(0) @interpolate(flat) recordAndTriangle: vec2u,
#else
  @location(0) @interpolate(flat) record: u32,
#endif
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
  @builtin(vertex_index) index: u32,
#if !CORNER_INDICES
  @location(0) meshPosition: vec3f,
  @location(1) packedNormal: u32,
#endif
  @location(2) recordIndex: u32,
  @location(3) firstTriangle: u32,
) -> Varyings {
  let record = drawRecords[recordIndex];
#if CORNER_INDICES
  let corner = index - record.firstVertex;
  let triangle = corner / 3u;
  let vertex = pageWords[record.firstIndex + corner];
  let meshPosition = pageVertices[record.firstVertex + vertex].position;
  let packedNormal = pageVertices[record.firstVertex + vertex].normal;
#else
  let triangle = firstTriangle;
  let vertex = index - record.firstVertex;
#endif
  let instance = instances[record.instance];
  let position = toWorld(instance, meshPosition);
  var out: Varyings;
#if LIFTS_OFF_SURFACES
  out.clip = view.clipFromWorld * vec4f(position + lift(position), 1.0);
#else
  out.clip = view.clipFromWorld * vec4f(position, 1.0);
#endif
#if TRIANGLES
  out.recordAndTriangle = vec2u(recordIndex, triangle);
#else
  out.record = recordIndex;
#endif
#if MATERIAL_MAPS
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
#if TRIANGLES
  fragment.record = in.recordAndTriangle.x;
#else
  fragment.record = in.record;
#endif
  fragment.material = in.materialAndFlags.x;
  fragment.flags = in.materialAndFlags.y;
  fragment.position = in.position;
  fragment.color = vec4f(1.0);
  var frame = SurfaceFrame(unitFace(cross(dpdx(in.position), dpdy(in.position))), in.normal, dpdx(in.normal), dpdy(in.normal), vec4f(0.0), isFront);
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
