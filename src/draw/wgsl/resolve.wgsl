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

fn cornersOf(record: DrawRecord, triangle: u32) -> vec3u {
  let first = record.firstIndex + 3u * triangle;
  return vec3u(pageWords[first], pageWords[first + 1u], pageWords[first + 2u]);
}

fn interpolateUv(record: DrawRecord, corners: vec3u, flag: u32, weights: Barycentrics) -> Uv {
  let first = loadUv(record, corners.x, flag);
  let steps = mat2x2f(loadUv(record, corners.y, flag) - first, loadUv(record, corners.z, flag) - first);
  return Uv(first + steps * weights.value.yz, steps * weights.dx.yz, steps * weights.dy.yz);
}

fn resolveFragment(pixel: vec2u, seen: Visible) -> Fragment {
  let record = drawRecords[seen.record];
  let instance = instances[record.instance];
  let corners = cornersOf(record, seen.triangle);
  let a = pageVertices[record.firstVertex + corners.x];
  let b = pageVertices[record.firstVertex + corners.y];
  let c = pageVertices[record.firstVertex + corners.z];
  let positions = mat3x3f(toWorld(instance, a.position), toWorld(instance, b.position), toWorld(instance, c.position));
  let clip = view.clipFromWorld * mat3x4f(vec4f(positions[0], 1.0), vec4f(positions[1], 1.0), vec4f(positions[2], 1.0));
  var isCounterClockwise: bool;
  let weights = barycentricsAt(ndcOf(vec2f(pixel) + 0.5), clip, &isCounterClockwise);

  var fragment: Fragment;
  fragment.pixel = pixel;
  fragment.record = seen.record;
  fragment.material = record.material;
  fragment.flags = record.flags;
  fragment.position = positions * weights.value;
  fragment.color = vec4f(1.0);
  let normals = normalMatrix(instance, record.flags) *
    mat3x3f(unpackDirection(a.normal), unpackDirection(b.normal), unpackDirection(c.normal));
  var frame = SurfaceFrame(
    cross(positions[1] - positions[0], positions[2] - positions[0]),
    normals * weights.value,
    normals * weights.dx,
    normals * weights.dy,
    vec4f(0.0),
    isCounterClockwise != ((record.flags & MIRRORED) != 0u));
#if UV0
  fragment.uv0 = interpolateUv(record, corners, HAS_UV0, weights);
#endif
#if UV1
  fragment.uv1 = interpolateUv(record, corners, HAS_UV1, weights);
#endif
#if TANGENTS
  let tangent = mat3x4f(loadTangent(record, corners.x), loadTangent(record, corners.y), loadTangent(record, corners.z)) * weights.value;
  frame.tangent = vec4f(linearPart(instance) * tangent.xyz, tangent.w);
#endif
#if VERTEX_COLORS
  fragment.color = mat3x4f(loadColor(record, corners.x), loadColor(record, corners.y), loadColor(record, corners.z)) * weights.value;
#endif
#if MOTION
  fragment.motion = mat3x3f(motionOfVertex(record, corners.x), motionOfVertex(record, corners.y), motionOfVertex(record, corners.z)) * weights.value;
#endif
  orientFragment(&fragment, frame);
  return fragment;
}
