// Follows M. Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008), which glTF names.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <span>
#include <weft/core/name.hpp>
#include <weft/scene/geometry.hpp>

#include "checks.hpp"

namespace weft {
namespace {

constexpr std::uint32_t noVertex = ~0U;

enum class Handedness : std::uint8_t { Right, Left, Unknown };

/// The geometry's attributes at these vertices, without indices or tangents.
Geometry gather(const Geometry& geometry, const std::vector<std::uint32_t>& vertices) {
  const auto pick = [&]<class T>(const std::vector<T>& attribute) {
    std::vector<T> picked(attribute.empty() ? 0 : vertices.size());
    for (std::size_t i = 0; i < picked.size(); ++i) picked[i] = attribute[vertices[i]];
    return picked;
  };
  Geometry result{.positions = pick(geometry.positions),
                  .normals = pick(geometry.normals),
                  .uvs = {pick(geometry.uvs[0]), pick(geometry.uvs[1])},
                  .colors = pick(geometry.colors)};
  const std::size_t count = geometry.influencesForEachVertex();
  for (const std::uint32_t vertex : vertices) {
    const auto influences = std::span(geometry.influences).subspan(vertex * count, count);
    result.influences.insert(result.influences.end(), influences.begin(), influences.end());
  }
  for (const MorphTarget& target : geometry.morphTargets) {
    result.morphTargets.push_back({pick(target.positions), pick(target.normals)});
  }
  return result;
}

Geometry withFlatNormals(const Geometry& geometry) {
  Geometry flat = geometry.indices.empty() ? geometry : gather(geometry, geometry.indices);
  flat.normals.reserve(flat.positions.size());
  for (std::size_t first = 0; first < flat.positions.size(); first += 3) {
    const dvec3 origin(flat.positions[first]);
    const dvec3 normal = unitOrZero(glm::cross(dvec3(flat.positions[first + 1]) - origin,
                                               dvec3(flat.positions[first + 2]) - origin));
    flat.normals.insert(flat.normals.end(), 3, normal == dvec3(0) ? vec3(0, 0, 1) : vec3(normal));
  }
  return flat;
}

/// For each vertex, the first with its position, normal and UV. Tangents are averaged over those,
/// so that they do not depend on how the geometry happens to be indexed.
std::vector<std::uint32_t> weld(const Geometry& geometry, const std::vector<vec2>& uvs) {
  const auto keyOf = [&](std::uint32_t vertex) {
    // Adding zero turns -0 into 0.
    const vec3 at = geometry.positions[vertex] + 0.0F;
    const vec3 normal = geometry.normals[vertex] + 0.0F;
    const vec2 uv = uvs[vertex] + 0.0F;
    return std::bit_cast<std::array<std::uint32_t, 8>>(
        std::array{at.x, at.y, at.z, normal.x, normal.y, normal.z, uv.x, uv.y});
  };
  std::vector<std::uint32_t> table(std::bit_ceil(2 * uvs.size()), noVertex);
  const std::size_t mask = table.size() - 1;
  std::vector<std::uint32_t> welded(uvs.size());
  for (std::uint32_t vertex = 0; vertex < welded.size(); ++vertex) {
    const auto key = keyOf(vertex);
    std::size_t slot = std::accumulate(key.begin(), key.end(), std::uint64_t{0}, hashMix) & mask;
    while (table[slot] != noVertex && keyOf(table[slot]) != key) slot = (slot + 1) & mask;
    if (table[slot] == noVertex) table[slot] = vertex;
    welded[vertex] = table[slot];
  }
  return welded;
}

/// The direction of a vector's part across a unit normal.
dvec3 across(const dvec3& normal, const dvec3& vector) {
  return unitOrZero(glm::cross(glm::cross(normal, vector), normal));
}

struct CornerTangent {
  dvec3 weighted{0};
  Handedness handedness = Handedness::Unknown;
};

CornerTangent tangentAt(const Geometry& geometry, const std::vector<vec2>& uvs,
                        std::size_t corner) {
  const std::size_t first = corner - corner % 3;
  const std::uint32_t here = geometry.vertexAt(corner);
  const std::uint32_t next = geometry.vertexAt(first + (corner + 1) % 3);
  const std::uint32_t last = geometry.vertexAt(first + (corner + 2) % 3);
  const dvec3 edge1 = dvec3(geometry.positions[next]) - dvec3(geometry.positions[here]);
  const dvec3 edge2 = dvec3(geometry.positions[last]) - dvec3(geometry.positions[here]);
  const dvec2 step1 = dvec2(uvs[next]) - dvec2(uvs[here]);
  const dvec2 step2 = dvec2(uvs[last]) - dvec2(uvs[here]);
  const double uvArea = step1.x * step2.y - step2.x * step1.y;

  const dvec3 normal = unitOrZero(dvec3(geometry.normals[here]));
  const dvec3 tangent = across(normal, (edge1 * step2.y - edge2 * step1.y) / uvArea);
  const double facing = glm::dot(normal, glm::cross(edge1, edge2));
  if (tangent == dvec3(0) || facing == 0) return {};
  const double cosine = glm::dot(across(normal, edge1), across(normal, edge2));
  // V runs down the image, so a triangle that is not mirrored winds the other way in UV space.
  return {.weighted = tangent * std::acos(std::clamp(cosine, -1.0, 1.0)),
          .handedness = facing * uvArea < 0 ? Handedness::Right : Handedness::Left};
}

/// Where the UVs give no direction, any across the normal will do.
vec3 finish(const vec3& sum, const vec3& vertexNormal) {
  const dvec3 normal = unitOrZero(dvec3(vertexNormal));
  dvec3 tangent = across(normal, dvec3(sum));
  if (tangent == dvec3(0)) tangent = across(normal, dvec3(1, 0, 0));
  return tangent == dvec3(0) ? vec3(0, 0, 1) : vec3(tangent);
}

Geometry splitByHandedness(const Geometry& geometry, std::uint32_t uvSet) {
  std::vector<vec2> uvs = geometry.uvs.at(uvSet);
  uvs.resize(geometry.positions.size(), vec2(0));
  const std::vector<std::uint32_t> welded = weld(geometry, uvs);

  // Vertex v has two sides: 2v for its right-handed triangles, and 2v + 1 for the mirrored ones.
  const auto sideOf = [](std::size_t vertex, bool left) { return 2 * vertex + (left ? 1 : 0); };
  std::vector<vec3> sums(2 * uvs.size(), vec3(0));
  std::vector<Handedness> hands(geometry.cornerCount());
  for (std::size_t corner = 0; corner < hands.size(); ++corner) {
    const auto [weighted, handedness] = tangentAt(geometry, uvs, corner);
    hands[corner] = handedness;
    sums[sideOf(welded[geometry.vertexAt(corner)], handedness == Handedness::Left)] += weighted;
  }

  std::vector<std::uint32_t> outputOfSide(sums.size(), noVertex);
  std::vector<std::uint32_t> sources;
  std::vector<vec4> tangents;
  std::vector<std::uint32_t> indices(hands.size());
  for (std::size_t corner = 0; corner < hands.size(); ++corner) {
    const std::uint32_t vertex = geometry.vertexAt(corner);
    const auto sum = [&](bool left) { return sums[sideOf(welded[vertex], left)]; };
    // A degenerate triangle borrows from its neighbours.
    const bool left = hands[corner] == Handedness::Unknown
                          ? sum(false) == vec3(0) && sum(true) != vec3(0)
                          : hands[corner] == Handedness::Left;
    std::uint32_t& output = outputOfSide[sideOf(vertex, left)];
    if (output == noVertex) {
      output = static_cast<std::uint32_t>(sources.size());
      sources.push_back(vertex);
      tangents.emplace_back(finish(sum(left), geometry.normals[vertex]), left ? -1 : 1);
    }
    indices[corner] = output;
  }
  Geometry result = gather(geometry, sources);
  result.indices = std::move(indices);
  result.tangents = std::move(tangents);
  return result;
}

}  // namespace

Geometry withTangents(const Geometry& geometry, std::uint32_t uvSet) {
  validate(geometry);
  require(uvSet < geometry.uvs.size(), "UV set", {}, "it must be 0 or 1");
  if (geometry.topology != Topology::Triangles) return geometry;
  if (geometry.normals.empty()) return splitByHandedness(withFlatNormals(geometry), uvSet);
  return splitByHandedness(geometry, uvSet);
}

}  // namespace weft
