// Morphs, skins and displaces one vertex, and keeps its last position for velocity.
#include "weft/custom_material.wgsl"
#include "weft/scene.wgsl"

const GROUPS_IN_ROW = 32768u;
// A source vertex has a position, a normal and a tangent, and then its influences.
const REST_WORDS = 10u;

struct Deforming {
  firstGroup: u32,
  groups: u32,
  time: f32,
}

// In `jobs`, after 16 words of material parameters.
struct Job {
  source: u32,
  vertexCount: u32,
  influences: u32,
  morphFloats: u32,
  firstVertex: u32,
  firstAttribute: u32,
  flags: u32,
  isNew: u32,
  joints: u32,
  morphs: u32,
  morphCount: u32,
  reach: f32,
}

var<uniform> deforming: Deforming;
var<storage> sources: array<u32>;
var<storage> jobs: array<u32>;
var<storage, read_write> deformedVertices: array<PackedVertex>;
var<storage, read_write> deformedWords: array<u32>;

fn sourceVector(word: u32) -> vec3f {
  return bitcast<vec3f>(vec3u(sources[word], sources[word + 1u], sources[word + 2u]));
}

fn jobVector(word: u32) -> vec3f {
  return bitcast<vec3f>(vec3u(jobs[word], jobs[word + 1u], jobs[word + 2u]));
}

fn jobAt(w: u32) -> Job {
  return Job(
    jobs[w], jobs[w + 1u], jobs[w + 2u], jobs[w + 3u], jobs[w + 4u], jobs[w + 5u], jobs[w + 6u],
    jobs[w + 7u], jobs[w + 8u], jobs[w + 9u], jobs[w + 10u], bitcast<f32>(jobs[w + 11u]));
}

// The position, normal and tangent.
fn morphedVertex(job: Job, vertex: u32, rest: u32) -> mat3x3f {
  var morphed = mat3x3f(sourceVector(rest), sourceVector(rest + 3u), sourceVector(rest + 6u));
  let targets = job.source + job.vertexCount * (REST_WORDS + 2u * job.influences);
  for (var morph = job.morphs; morph < job.morphs + 2u * job.morphCount; morph += 2u) {
    let offsets = targets + (jobs[morph] * job.vertexCount + vertex) * job.morphFloats;
    for (var column = 0u; column < job.morphFloats / 3u; column++) {
      morphed[column] += bitcast<f32>(jobs[morph + 1u]) * sourceVector(offsets + 3u * column);
    }
  }
  return morphed;
}

fn skinMatrix(job: Job, rest: u32) -> mat4x3f {
  var sum: mat4x3f;
  for (var index = 0u; index < job.influences; index++) {
    let influence = rest + REST_WORDS + 2u * index;
    let joint = job.joints + 12u * sources[influence];
    sum += bitcast<f32>(sources[influence + 1u]) *
      mat4x3f(jobVector(joint), jobVector(joint + 3u), jobVector(joint + 6u), jobVector(joint + 9u));
  }
  return sum;
}

#if DISPLACES
// The normal and tangent follow from displacing two neighbouring points as well.
fn displaced(vertex: mat3x3f, parameters: u32, reach: f32) -> mat3x3f {
  var point = VertexPoint(vertex[0], vertex[1], deforming.time, array<vec4f, 4>());
  for (var index = 0u; index < 16u; index++) {
    point.parameters[index / 4u][index % 4u] = bitcast<f32>(jobs[parameters + index]);
  }
  let basis = basisAround(vertex[1]);
  let step = max(1e-3 * reach, 1e-4 * maxOf(abs(vertex[0])));
  var moved: mat3x3f;
  for (var index = 0u; index < 3u; index++) {
    point.position = vertex[0] + basis[index] * select(step, 0.0, index == 2u);
    moved[index] = point.position + clamp(displace(point), vec3f(-reach), vec3f(reach));
  }
  let slopes = mat2x3f(moved[0] - moved[2], moved[1] - moved[2]) * (1.0 / step);
  return mat3x3f(moved[2], cross(slopes[0], slopes[1]), slopes * (vertex[2] * basis).xy);
}
#endif

fn packDirection(direction: vec3f) -> u32 {
  return pack2x16snorm(encodeOctahedral(select(direction, vec3f(0.0, 0.0, 1.0), all(direction == vec3f(0.0)))));
}

@compute @workgroup_size(64)
fn deform(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let index = group.y * GROUPS_IN_ROW + group.x;
  if (index >= deforming.groups) {
    return;
  }
  let jobWord = jobs[deforming.firstGroup + 2u * index];
  let job = jobAt(jobWord + 16u);
  let vertex = jobs[deforming.firstGroup + 2u * index + 1u] + thread;
  if (vertex >= job.vertexCount) {
    return;
  }
  let rest = job.source + vertex * (REST_WORDS + 2u * job.influences);
  let morphed = morphedVertex(job, vertex, rest);
  let skin = skinMatrix(job, rest);
  let linear = mat3x3f(skin[0], skin[1], skin[2]);
  let mirrors = determinant(linear) < 0.0;
  var bent = mat3x3f(
    skin * vec4f(morphed[0], 1.0),
    safeNormalize(cofactorsOf(linear, mirrors) * morphed[1]),
    linear * morphed[2]);
#if DISPLACES
  bent = displaced(bent, jobWord, job.reach);
#endif

  let current = job.firstVertex + vertex;
  let before = deformedVertices[current].position;
  deformedVertices[current + job.vertexCount].position = select(before, bent[0], job.isNew != 0u);
  deformedVertices[current] = PackedVertex(bent[0], packDirection(bent[1]));
  if ((job.flags & HAS_TANGENT) != 0u) {
    let record = DrawRecord(0u, 0u, 0u, job.flags, 0u, job.firstAttribute, 0u, 0u);
    let isLeftHanded = (bitcast<f32>(sources[rest + 9u]) < 0.0) != mirrors;
    deformedWords[attributeWord(record, vertex, HAS_TANGENT)] = (packDirection(bent[2]) & ~1u) | u32(isLeftHanded);
  }
}
