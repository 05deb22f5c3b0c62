#include "simplifier.hpp"

#include <algorithm>
#include <array>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>
#include <utility>

#include "surface_topology.hpp"

namespace weft::draw {
namespace {

constexpr float never = std::numeric_limits<float>::infinity();
constexpr float errorGrowth = 1.4F;
/// A site with more triangles stays, which bounds the work for each.
constexpr std::size_t widestFan = 24;
/// How many times closer than other surfaces a sheet keeps to its place.
constexpr float sheetCare = 16;

}  // namespace

Simplifier::Simplifier(const Geometry& geometry, const GeometryPart& part)
    : deviation_(geometry, part),
      indices_(part.indices),
      siteOf_(weld(deviation_.positions())),
      sites_(siteOf_.size()),
      nextCorner_(indices_.size()),
      firstTied_(indices_.size() / 3, none),
      nextTied_(part.vertices.size()) {
  for (std::uint32_t first = 0; first < indices_.size(); first += 3) {
    const std::span<std::uint32_t> corners = std::span(indices_).subspan(first, 3);
    const uvec3 at(siteOf_[corners[0]], siteOf_[corners[1]], siteOf_[corners[2]]);
    if (at.x == at.y || at.y == at.z || at.z == at.x) {
      std::ranges::fill(corners, none);
      continue;
    }
    ++triangleCount_;
    for (int corner = 0; corner < 3; ++corner)
      nextCorner_[first + corner] = std::exchange(sites_[at[corner]].firstCorner, first + corner);
  }
  markSheets();
}

/// A label, a decal or a garment lies just above another surface, and would vanish into it. Such a
/// sheet is a connected part with a long border, and is not as large as a terrain or a scan.
void Simplifier::markSheets() {
  constexpr std::uint64_t mostSites = 50'000;
  ConnectedParts parts(sites_.size());
  for (std::size_t corner = 0; corner < indices_.size(); ++corner) {
    if (indices_[corner] == none) continue;
    parts.join(siteOf_[indices_[corner - corner % 3]], siteOf_[indices_[corner]]);
  }
  // For each root, all of its sites and those on a border.
  std::vector<uvec2> counts(sites_.size(), uvec2(0));
  for (std::uint32_t site = 0; site < sites_.size(); ++site)
    counts[parts.rootOf(site)] += uvec2(1, gatherFan(site) ? 0 : 1);
  for (std::uint32_t site = 0; site < sites_.size(); ++site) {
    const glm::vec<2, std::uint64_t> count(counts[parts.rootOf(site)]);
    sites_[site].isOnSheet = count.x < mostSites && count.y * count.y > 2 * count.x;
  }
}

bool Simplifier::coarsen() {
  const float least = std::ranges::min(sites_, {}, &Site::leastError).leastError;
  allowed_ = std::max({allowed_ * errorGrowth, least, weldDistance});
  if (allowed_ > 1) return false;
  for (std::uint32_t site = 0; site < sites_.size(); ++site) {
    if (sites_[site].leastError <= allowed_) remove(site);
  }
  return true;
}

std::vector<std::uint32_t> Simplifier::indices() const {
  std::vector<std::uint32_t> kept;
  kept.reserve(3 * triangleCount_);
  std::ranges::remove_copy(indices_, std::back_inserter(kept), none);
  return kept;
}

/// False unless the triangles close around the site.
bool Simplifier::gatherFan(std::uint32_t site) {
  fan_.clear();
  for (std::uint32_t* link = &sites_[site].firstCorner; *link != none;) {
    const std::uint32_t corner = *link;
    if (indices_[corner] == none) {
      *link = nextCorner_[corner];
      continue;
    }
    if (fan_.size() == widestFan) return false;
    const std::uint32_t first = corner - corner % 3;
    const uvec3 vertices(indices_[corner], indices_[first + (corner + 1) % 3],
                         indices_[first + (corner + 2) % 3]);
    fan_.push_back({corner, vertices, deviation_.normalOf(vertices)});
    link = &nextCorner_[corner];
  }
  return fan_.size() > 2 && std::ranges::all_of(fan_, [&](const Blade& blade) {
           return std::ranges::count(fan_, siteOf_[blade.vertices.y], [&](const Blade& other) {
                    return siteOf_[other.vertices.z];
                  }) == 1;
         });
}

/// Collapses the site's shortest edge that keeps within the allowed error, if any does.
void Simplifier::remove(std::uint32_t site) {
  float& leastError = sites_[site].leastError = never;
  if (!gatherFan(site)) return;
  const std::span<const vec3> positions = deviation_.positions();
  targets_.clear();
  for (const Blade& blade : fan_) {
    const vec3 edge = positions[blade.vertices.y] - positions[site];
    targets_.emplace_back(glm::dot(edge, edge), siteOf_[blade.vertices.y]);
  }
  std::ranges::sort(targets_);
  for (const auto& [length, target] : targets_) {
    if (!moveFan(target)) continue;
    const float error = measureFan(sites_[site].isOnSheet ? sheetCare : 1);
    if (error <= allowed_) {
      error_ = std::max(error_, error);
      leastError = never;
      commitFan(site, target);
      return;
    }
    leastError = std::min(leastError, error);
  }
}

/// False if a triangle would fold over, or if the edge leaves a seam that the site is on.
bool Simplifier::moveFan(std::uint32_t target) {
  const auto vertexAtTarget = [&](const Blade& blade) {
    if (siteOf_[blade.vertices.y] == target) return blade.vertices.y;
    return siteOf_[blade.vertices.z] == target ? blade.vertices.z : none;
  };
  // For the two triangles on the edge: the vertex that goes, and the one that takes its place.
  std::array<uvec2, 2> moves{};
  std::size_t count = 0;
  for (Blade& blade : fan_) {
    const std::uint32_t vertex = vertexAtTarget(blade);
    if (vertex != none && count == 2) return false;
    if (vertex != none) moves.at(count++) = {blade.vertices.x, vertex};
    blade.movedVertex = vertex == none ? blade.vertices.x : none;
  }
  if (count != 2 || (moves[0].x == moves[1].x && moves[0].y != moves[1].y)) return false;

  const std::span<const vec3> positions = deviation_.positions();
  for (Blade& blade : fan_) {
    if (blade.movedVertex == none) continue;
    const auto* move = std::ranges::find(moves, blade.vertices.x, &uvec2::x);
    if (move == moves.end()) return false;
    blade.movedVertex = move->y;
    const vec3 second = positions[blade.vertices.y] - positions[blade.movedVertex];
    const vec3 third = positions[blade.vertices.z] - positions[blade.movedVertex];
    const vec3 normal = glm::cross(second, third);
    const float squared = glm::dot(normal, normal);
    if (!(glm::dot(normal, blade.normal) >
          0.25F * std::sqrt(squared) * glm::length(blade.normal)) ||
        squared < std::numeric_limits<float>::min()) {
      return false;
    }
    blade.towardSecond = glm::cross(third, normal) * (1 / squared);
    blade.towardThird = glm::cross(normal, second) * (1 / squared);
  }
  return true;
}

/// A near point on the moved triangles that had the vertex `side`. Any point bounds the error.
Simplifier::Match Simplifier::match(const vec3& point, std::uint32_t side) const {
  Match best;
  float inmost = -never;
  for (const Blade& blade : fan_) {
    if (blade.movedVertex == none || blade.vertices.x != side) continue;
    const vec3 offset = point - deviation_.positions()[blade.movedVertex];
    const float second = glm::dot(offset, blade.towardSecond);
    const float third = glm::dot(offset, blade.towardThird);
    const float least = std::min({1 - second - third, second, third});
    if (least <= inmost) continue;
    inmost = least;
    best = {&blade, {1 - second - third, second, third}};
    if (least >= 0) return best;
  }
  best.weights = glm::max(best.weights, 0.0F);
  best.weights /= best.weights.x + best.weights.y + best.weights.z;
  return best;
}

/// The moved fan's error, or the first that is too large. It fills `ties_`.
float Simplifier::measureFan(float distanceFactor) {
  const std::span<const vec3> positions = deviation_.positions();
  float error = 0;
  ties_.clear();
  const auto tie = [&](std::uint32_t vertex, std::uint32_t side) {
    const auto [blade, weights] = match(positions[vertex], side);
    if (blade == nullptr) {
      error = never;
      return false;
    }
    error = std::max(error, deviation_.of(vertex, blade->moved(), weights, distanceFactor));
    if (error <= allowed_) ties_.emplace_back(vertex, blade->corner / 3);
    return error <= allowed_;
  };
  for (const Blade& blade : fan_) {
    const std::uint32_t own = blade.vertices.x;
    const bool isTied = std::ranges::count(ties_, own, [](auto pair) { return pair.first; }) > 0;
    if (!isTied && !tie(own, own)) return error;
  }
  for (const Blade& blade : fan_) {
    for (std::uint32_t at = firstTied_[blade.corner / 3]; at != none; at = nextTied_[at]) {
      if (!tie(at, blade.vertices.x)) return error;
    }
  }
  // A new edge can also cut across an old one, far from any vertex.
  for (const Blade& blade : fan_) {
    const vec3 middle = deviation_.pointAt(blade.vertices, {0.5F, 0.5F, 0});
    const auto [nearest, weights] = match(middle, blade.vertices.x);
    if (nearest == nullptr) return never;
    const vec3 shown = deviation_.pointAt(nearest->moved(), weights);
    error = std::max(error, distanceFactor * glm::distance(middle, shown));
  }
  return error;
}

void Simplifier::commitFan(std::uint32_t site, std::uint32_t target) {
  sites_[site].firstCorner = none;
  for (const Blade& blade : fan_) {
    const std::uint32_t triangle = blade.corner / 3;
    firstTied_[triangle] = none;
    // The neighbours wait for the next round, which keeps triangles even in size.
    sites_[siteOf_[blade.vertices.y]].leastError = allowed_ * errorGrowth;
    if (blade.movedVertex == none) {
      std::ranges::fill(std::span(indices_).subspan(std::size_t{3} * triangle, 3), none);
      --triangleCount_;
    } else {
      indices_[blade.corner] = blade.movedVertex;
      nextCorner_[blade.corner] = std::exchange(sites_[target].firstCorner, blade.corner);
    }
  }
  for (const auto& [vertex, triangle] : ties_)
    nextTied_[vertex] = std::exchange(firstTied_[triangle], vertex);
}

}  // namespace weft::draw
