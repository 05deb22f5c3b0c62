// From a visibility texel to a Fragment: what the rasteriser would have interpolated, with
// analytic derivatives (after Schied and Dachsbacher 2015, "Deferred Attribute Interpolation").
#include "weft/fragment.wgsl"
#include "weft/visibility.wgsl"

// Perspective-correct weights of a triangle's corners, and their change to the next pixel.
struct Barycentrics {
  value: vec3f,
  dx: vec3f,
  dy: vec3f,
}

// Seen from the pixel, each corner's weight is the area that the other two span. Nothing is divided
// by w, so corners may lie behind the camera. The sum's sign tells which side is seen.
fn barycentricsAt(ndc: vec2f, corners: mat3x4f, isCounterClockwise: ptr<function, bool>) -> Barycentrics {
  let clip = transpose(corners);
  let w = clip[3];
  let x = clip[0] - ndc.x * w;
  let y = clip[1] - ndc.y * w;
  let areas = cross(x, y);
  let areasDx = cross(y, w) * (2.0 / view.size.x);
  let areasDy = cross(x, w) * (2.0 / view.size.y);
  let total = areas.x + areas.y + areas.z;
  *isCounterClockwise = total > 0.0;

  let inverse = select(1.0 / total, 0.0, abs(total) < 1e-36);
  let weights = areas * inverse;
  // The rasteriser snaps corners to a grid, so a pixel can fall just outside a sliver.
  let inside = max(weights, vec3f(1e-9));
  return Barycentrics(
    inside / (inside.x + inside.y + inside.z),
    (areasDx - weights * (areasDx.x + areasDx.y + areasDx.z)) * inverse,
    (areasDy - weights * (areasDy.x + areasDy.y + areasDy.z)) * inverse);
}

// What all the triangles of a draw record share.
struct ResolvedRecord {
  record: DrawRecord,
  linear: mat3x3f,
  translation: vec3f,
  normalMatrix: mat3x3f,
}

// What all the pixels of a triangle share. Each matrix has a column for each corner.
struct ResolvedTriangle {
  positions: mat3x3f,
  clip: mat3x4f,
  face: vec3f,
  normals: mat3x3f,
  uv0: mat3x2f,
  uv1: mat3x2f,
  tangents: mat3x4f,
  colors: mat3x4f,
  motions: mat3x3f,
}

fn resolveRecord(index: u32) -> ResolvedRecord {
  let record = drawRecords[index];
  let instance = instances[record.instance];
  return ResolvedRecord(record, linearPart(instance), translationFromOrigin(instance), normalMatrix(instance, record.flags));
}

fn cornerUvsOf(record: DrawRecord, corners: vec3u, flag: u32) -> mat3x2f {
  return mat3x2f(loadUv(record, corners.x, flag), loadUv(record, corners.y, flag), loadUv(record, corners.z, flag));
}

fn resolveTriangle(drawn: ResolvedRecord, index: u32) -> ResolvedTriangle {
  let record = drawn.record;
  let first = record.firstIndex + 3u * index;
  let corners = vec3u(pageWords[first], pageWords[first + 1u], pageWords[first + 2u]);
  let a = pageVertices[record.firstVertex + corners.x];
  let b = pageVertices[record.firstVertex + corners.y];
  let c = pageVertices[record.firstVertex + corners.z];
  let shift = drawn.translation;
  let positions = drawn.linear * mat3x3f(a.position, b.position, c.position) + mat3x3f(shift, shift, shift);

  var triangle: ResolvedTriangle;
  triangle.positions = positions;
  triangle.clip = view.clipFromWorld * mat3x4f(vec4f(positions[0], 1.0), vec4f(positions[1], 1.0), vec4f(positions[2], 1.0));
  triangle.face = unitFace(cross(positions[1] - positions[0], positions[2] - positions[0]));
  triangle.normals = drawn.normalMatrix *
    mat3x3f(unpackDirection(a.normal), unpackDirection(b.normal), unpackDirection(c.normal));
#if UV0
  triangle.uv0 = cornerUvsOf(record, corners, HAS_UV0);
#endif
#if UV1
  triangle.uv1 = cornerUvsOf(record, corners, HAS_UV1);
#endif
#if TANGENTS
  triangle.tangents = mat3x4f(loadTangent(record, corners.x), loadTangent(record, corners.y), loadTangent(record, corners.z));
#endif
#if VERTEX_COLORS
  triangle.colors = mat3x4f(loadColor(record, corners.x), loadColor(record, corners.y), loadColor(record, corners.z));
#endif
#if MOTION
  triangle.motions = mat3x3f(motionOfVertex(record, corners.x), motionOfVertex(record, corners.y), motionOfVertex(record, corners.z));
#endif
  return triangle;
}

fn interpolateUv(uvs: mat3x2f, weights: Barycentrics) -> Uv {
  let steps = mat2x2f(uvs[1] - uvs[0], uvs[2] - uvs[0]);
  return Uv(uvs[0] + steps * weights.value.yz, steps * weights.dx.yz, steps * weights.dy.yz);
}

fn fragmentInTriangle(pixel: vec2u, record: u32, drawn: ResolvedRecord, triangle: ResolvedTriangle) -> Fragment {
  var isCounterClockwise: bool;
  let weights = barycentricsAt(ndcOf(vec2f(pixel) + 0.5), triangle.clip, &isCounterClockwise);
  var fragment: Fragment;
  fragment.pixel = pixel;
  fragment.record = record;
  fragment.material = drawn.record.material;
  fragment.flags = drawn.record.flags;
  fragment.position = triangle.positions * weights.value;
  fragment.uv0 = interpolateUv(triangle.uv0, weights);
  fragment.uv1 = interpolateUv(triangle.uv1, weights);
  fragment.motion = triangle.motions * weights.value;
  fragment.color = vec4f(1.0);
#if VERTEX_COLORS
  fragment.color = triangle.colors * weights.value;
#endif
  let tangent = triangle.tangents * weights.value;
  orientFragment(&fragment, SurfaceFrame(
    triangle.face,
    triangle.normals * weights.value,
    triangle.normals * weights.dx,
    triangle.normals * weights.dy,
    vec4f(drawn.linear * tangent.xyz, tangent.w),
    isCounterClockwise != ((fragment.flags & MIRRORED) != 0u)));
  return fragment;
}

fn resolveFragment(pixel: vec2u, seen: Visible) -> Fragment {
  let drawn = resolveRecord(seen.record);
  return fragmentInTriangle(pixel, seen.record, drawn, resolveTriangle(drawn, seen.triangle));
}
