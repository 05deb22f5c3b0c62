#pragma once

#include <array>
#include <cstdint>
#include <vector>
#include <weft/core/math.hpp>

namespace weft {

enum class Topology : std::uint8_t { Triangles, Lines, Points };

/// How much one joint of a skin moves a vertex.
struct Influence {
  std::uint32_t joint = 0;
  float weight = 0;
};

/// Offsets that a node's morph weight scales. Each list is empty or has one for each vertex.
struct MorphTarget {
  std::vector<vec3> positions{};
  std::vector<vec3> normals{};
  std::vector<vec3> tangents{};
};

/// Indexed vertices. Each optional attribute is empty or as long as `positions`.
struct Geometry {
  Topology topology = Topology::Triangles;
  std::vector<vec3> positions{};
  /// Front faces wind counter-clockwise. Empty takes the vertices in order.
  std::vector<std::uint32_t> indices{};
  /// Without them triangles are shaded flat, and points and lines are unlit.
  std::vector<vec3> normals{};
  /// The bitangent is cross(normal, xyz) * w. Generated when a normal map needs them.
  std::vector<vec4> tangents{};
  /// The origin is the image's top left.
  std::array<std::vector<vec2>, 2> uvs{};
  /// Linear, with straight alpha. They multiply the base colour.
  std::vector<vec4> colors{};
  /// Equally many for each vertex, vertex by vertex. Weights are scaled to sum to 1.
  std::vector<Influence> influences{};
  std::vector<MorphTarget> morphTargets{};

  [[nodiscard]] std::size_t influencesForEachVertex() const {
    return positions.empty() ? 0 : influences.size() / positions.size();
  }

  /// How many vertices are drawn: three for each triangle, two for each line.
  [[nodiscard]] std::size_t cornerCount() const {
    return indices.empty() ? positions.size() : indices.size();
  }
  [[nodiscard]] std::uint32_t vertexAt(std::size_t corner) const {
    return indices.empty() ? static_cast<std::uint32_t>(corner) : indices[corner];
  }
};

/// Throws InvalidArgument for an attribute of the wrong length, an index out of range, an
/// incomplete triangle or line, or a position that is not finite.
void validate(const Geometry& geometry);

/// The triangles with angle-weighted tangents along u of a UV set, as glTF's normal maps expect
/// them. Vertices are split where the mapping mirrors, and at every face if there are no normals.
/// Missing or degenerate UVs give some tangent across the normal. Points and lines stay as they
/// are.
Geometry withTangents(const Geometry& geometry, std::uint32_t uvSet);

}  // namespace weft
