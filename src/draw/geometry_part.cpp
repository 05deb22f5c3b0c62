#include "geometry_part.hpp"

#include <algorithm>
#include <weft/scene/bounds.hpp>

namespace weft::draw {
namespace {

std::size_t mostCorners(const Geometry& geometry) {
  // With all attributes and no shared vertex, this many still fit the smallest binding, 128 MiB.
  constexpr std::size_t mostPrimitives = 1U << 20U;
  return mostPrimitives * (3 - static_cast<std::size_t>(geometry.topology));
}

}  // namespace

GeometryPart::Fitted GeometryPart::inUnitCube(const Geometry& geometry) const {
  Bounds bounds;
  for (const std::uint32_t vertex : vertices) bounds.add(dvec3(geometry.positions[vertex]));
  Fitted fitted{.scale = std::max(2 * bounds.radius(), 1e-30)};
  for (const std::uint32_t vertex : vertices)
    fitted.positions.emplace_back((dvec3(geometry.positions[vertex]) - bounds.min) / fitted.scale);
  return fitted;
}

std::size_t GeometryPart::countIn(const Geometry& geometry) {
  return divideUp(geometry.cornerCount(), mostCorners(geometry));
}

GeometryPart GeometryPart::of(const Geometry& geometry, std::size_t index) {
  const std::size_t first = index * mostCorners(geometry);
  GeometryPart part;
  part.indices.resize(std::min(mostCorners(geometry), geometry.cornerCount() - first));
  for (std::size_t corner = 0; corner < part.indices.size(); ++corner)
    part.indices[corner] = geometry.vertexAt(first + corner);

  constexpr std::uint32_t unused = ~0U;
  const auto [lowest, highest] = std::ranges::minmax(part.indices);
  std::vector<std::uint32_t> renumbered(highest - lowest + 1, unused);
  for (std::uint32_t& vertex : part.indices) {
    std::uint32_t& number = renumbered[vertex - lowest];
    if (number == unused) {
      number = static_cast<std::uint32_t>(part.vertices.size());
      part.vertices.push_back(vertex);
    }
    vertex = number;
  }
  return part;
}

}  // namespace weft::draw
