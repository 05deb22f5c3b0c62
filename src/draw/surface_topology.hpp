#pragma once

#include <span>

#include "geometry_part.hpp"

namespace weft::draw {

/// Of a mesh's size. Positions within this are one.
inline constexpr float weldDistance = 1.0F / (1U << 20U);

/// For each position in the unit cube, the first at the same place: its site.
std::vector<std::uint32_t> weld(std::span<const vec3> positions);

/// Sites, sorted into the parts that triangles connect.
class ConnectedParts {
 public:
  explicit ConnectedParts(std::size_t sites);

  void join(std::uint32_t a, std::uint32_t b);
  /// One site that stands for the whole part.
  std::uint32_t rootOf(std::uint32_t site);

 private:
  std::vector<std::uint32_t> parents_;
};

/// Whether each connected part of the triangles is closed and faces outwards.
bool enclosesSolids(const Geometry& geometry, const GeometryPart& part);

}  // namespace weft::draw
