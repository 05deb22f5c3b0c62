// The scene's tables and geometry.
#include "weft/math.wgsl"
#include "weft/normals.wgsl"
#include "weft/view.wgsl"

struct Instance {
  // An affine transform's rows, whose translation is completed by translationLow.
  rows: mat3x4f,
  translationLow: vec3f,
  id: u32,
}

// One primitive of one instance.
struct DrawRecord {
  instance: u32,
  material: u32,
  // Stands for the geometry page, the textures and the shader variant.
  bin: u32,
  flags: u32,
  firstIndex: u32,
  firstAttribute: u32,
  firstVertex: u32,
  previousFirstVertex: u32,
}

const HAS_UV0 = 1u;
const HAS_UV1 = 2u;
const HAS_COLOR = 4u;
const HAS_TANGENT = 8u;
const GENERATED_TANGENT = 16u;
const FLAT_SHADED = 32u;
const NO_LIGHTING = 64u;
const MIRRORED = 128u;
const STRIDE_SHIFT = 8u;

struct PackedVertex {
  position: vec3f,
  normal: u32,
}

@group(0) var<storage> drawRecords: array<DrawRecord>;
@group(0) var<storage> instances: array<Instance>;
@group(0) var<storage> previousInstances: array<Instance>;
@group(3) var<storage> pageVertices: array<PackedVertex>;
// Indices, and each vertex's other attributes in the order of their flags.
@group(3) var<storage> pageWords: array<u32>;

fn linearPart(instance: Instance) -> mat3x3f {
  return transpose(mat3x3f(instance.rows[0].xyz, instance.rows[1].xyz, instance.rows[2].xyz));
}

fn translationFromOrigin(instance: Instance) -> vec3f {
  // The large parts must cancel first. The min keeps compilers from regrouping the sum.
  let high = vec3f(instance.rows[0].w, instance.rows[1].w, instance.rows[2].w);
  return min(high - view.originHigh, vec3f(3e38)) + (instance.translationLow - view.originLow);
}

fn toWorld(instance: Instance, position: vec3f) -> vec3f {
  return linearPart(instance) * position + translationFromOrigin(instance);
}

// The inverse transpose, up to a positive factor. Unlike that, it exists for a flattened instance.
fn cofactorsOf(linear: mat3x3f, mirrors: bool) -> mat3x3f {
  let m = linear * (1.0 / max(maxOf(abs(linear[0]) + abs(linear[1]) + abs(linear[2])), 1e-36));
  let cofactors = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  return cofactors * select(1.0, -1.0, mirrors);
}

fn normalMatrix(instance: Instance, flags: u32) -> mat3x3f {
  return cofactorsOf(linearPart(instance), (flags & MIRRORED) != 0u);
}

// From where a vertex is to where it was in the last frame.
fn motionOfVertex(record: DrawRecord, vertex: u32) -> vec3f {
  let now = pageVertices[record.firstVertex + vertex].position;
  let before = pageVertices[record.previousFirstVertex + vertex].position;
  return toWorld(previousInstances[record.instance], before) - toWorld(instances[record.instance], now);
}

fn unpackDirection(bits: u32) -> vec3f {
  return decodeOctahedral(unpack2x16snorm(bits));
}

// Where a vertex keeps the attribute with that flag. Those before it take two words each.
fn attributeWord(record: DrawRecord, vertex: u32, flag: u32) -> u32 {
  let before = 2u * countOneBits(record.flags & (flag - 1u));
  return record.firstAttribute + vertex * (record.flags >> STRIDE_SHIFT) + before;
}

fn loadUv(record: DrawRecord, vertex: u32, flag: u32) -> vec2f {
  if ((record.flags & flag) == 0u) {
    return vec2f(0.0);
  }
  let word = attributeWord(record, vertex, flag);
  return bitcast<vec2f>(vec2u(pageWords[word], pageWords[word + 1u]));
}

fn loadColor(record: DrawRecord, vertex: u32) -> vec4f {
  let word = attributeWord(record, vertex, HAS_COLOR);
  return vec4f(unpack2x16unorm(pageWords[word]), unpack2x16unorm(pageWords[word + 1u]));
}

// In the mesh's space, with a handedness that allows for a mirrored instance.
fn loadTangent(record: DrawRecord, vertex: u32) -> vec4f {
  if ((record.flags & HAS_TANGENT) == 0u) {
    return vec4f(0.0);
  }
  let bits = pageWords[attributeWord(record, vertex, HAS_TANGENT)];
  let flipped = ((bits & 1u) != 0u) != ((record.flags & MIRRORED) != 0u);
  return vec4f(unpackDirection(bits), select(1.0, -1.0, flipped));
}
