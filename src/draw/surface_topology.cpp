#include "surface_topology.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numeric>
#include <utility>

namespace weft::draw {

std::vector<std::uint32_t> weld(std::span<const vec3> positions) {
  std::vector<std::pair<std::uint64_t, std::uint32_t>> cells;
  cells.reserve(positions.size());
  for (const vec3& position : positions) {
    const glm::vec<3, std::uint64_t> cell(position / weldDistance + 0.5F);
    cells.emplace_back(cell.x << 42U | cell.y << 21U | cell.z, cells.size());
  }
  std::ranges::sort(cells);
  std::vector<std::uint32_t> sites(cells.size());
  for (std::size_t at = 0, first = 0; at < cells.size(); ++at) {
    if (cells[at].first != cells[first].first) first = at;
    sites[cells[at].second] = cells[first].second;
  }
  return sites;
}

ConnectedParts::ConnectedParts(std::size_t sites) : parents_(sites) {
  std::iota(parents_.begin(), parents_.end(), 0);
}

void ConnectedParts::join(std::uint32_t a, std::uint32_t b) {
  const std::uint32_t root = rootOf(a);
  parents_[rootOf(b)] = root;
}

std::uint32_t ConnectedParts::rootOf(std::uint32_t site) {
  while (parents_[site] != site) site = parents_[site] = parents_[parents_[site]];
  return site;
}

bool enclosesSolids(const Geometry& geometry, const GeometryPart& part) {
  const std::vector<vec3> positions = part.inUnitCube(geometry).positions;
  const std::vector<std::uint32_t> sites = weld(positions);
  ConnectedParts parts(sites.size());
  // A closed surface runs along each edge once in each direction.
  std::vector<std::uint64_t> rising;
  std::vector<std::uint64_t> falling;
  std::vector<double> volumes(sites.size());
  for (std::size_t index = 0; index < part.indices.size() / 3; ++index) {
    const uvec3 vertices = part.triangle(index);
    const uvec3 at(sites[vertices.x], sites[vertices.y], sites[vertices.z]);
    if (at.x == at.y || at.y == at.z || at.z == at.x) continue;
    for (const auto& [from, to] : {std::pair(at.x, at.y), {at.y, at.z}, {at.z, at.x}}) {
      (from < to ? rising : falling)
          .push_back(std::uint64_t{std::min(from, to)} << 32U | std::max(from, to));
      parts.join(from, to);
    }
    volumes[at.x] += glm::dot(dvec3(positions[at.x]),
                              glm::cross(dvec3(positions[at.y]), dvec3(positions[at.z])));
  }
  if (rising.size() != falling.size()) return false;
  std::ranges::sort(rising);
  std::ranges::sort(falling);
  std::vector<double> ofParts(sites.size());
  for (std::uint32_t site = 0; site < sites.size(); ++site)
    ofParts[parts.rootOf(site)] += volumes[site];
  return rising == falling && std::ranges::min(ofParts) >= 0;
}

}  // namespace weft::draw
