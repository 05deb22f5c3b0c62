#include "radiance_map.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

namespace weft {
namespace {

constexpr double pi = std::numbers::pi;
/// In radians: all of a sun's light lies within this of its centre, and half of it well within.
constexpr double sunReach = 0.1;
constexpr double widestSun = 0.07;
constexpr double realSun = 0.00465;
/// Of all the image's light.
constexpr double leastShare = 0.1;
/// What is no brighter than this many times the surroundings is the glow around a sun, and stays.
constexpr double glow = 4;

double brightness(const vec4& texel) {
  return (double{texel.r} + texel.g + texel.b) / 3;
}

double polarAngle(Size size, double row) {
  return pi * row / size.height;
}

double solidAngle(Size size, std::uint32_t y) {
  return 2 * pi / size.width * (std::cos(polarAngle(size, y)) - std::cos(polarAngle(size, y + 1)));
}

dvec3 directionOf(Size size, uvec2 texel) {
  const double polar = polarAngle(size, texel.y + 0.5);
  const double turn = 2 * pi * ((texel.x + 0.5) / size.width - 0.5);
  return {std::sin(polar) * std::cos(turn), std::cos(polar), std::sin(polar) * std::sin(turn)};
}

struct Survey {
  double power = 0;
  uvec2 candidate{0};
};

/// The candidate is the brightest texel of the cell that has most light, so a glint loses to a sun.
Survey survey(const RadianceMap& map) {
  struct Cell {
    double power = 0;
    double peak = 0;
    uvec2 brightest{0};
  };
  const std::uint32_t side = divideUp(map.size.width, 64U);
  std::vector<Cell> cells(std::size_t{64} * divideUp(map.size.height, side));
  Survey result;
  for (std::uint32_t y = 0; y < map.size.height; ++y) {
    const double angle = solidAngle(map.size, y);
    for (std::uint32_t x = 0; x < map.size.width; ++x) {
      const double value = brightness(map.texels[std::size_t{y} * map.size.width + x]);
      Cell& cell = cells[y / side * 64 + x / side];
      if (value > cell.peak) cell = {cell.power, value, {x, y}};
      cell.power += value * angle;
      result.power += value * angle;
    }
  }
  result.candidate = std::ranges::max(cells, {}, &Cell::power).brightest;
  return result;
}

struct Patch {
  vec4* texel;
  dvec3 direction;
  double solidAngle;
  double offset;  ///< From the centre, in radians.
};

/// The texels within `reach` of a direction, nearest first.
std::vector<Patch> patchesAround(RadianceMap& map, const dvec3& center, double reach) {
  const double polar = std::acos(std::clamp(center.y, -1.0, 1.0));
  std::vector<Patch> patches;
  for (std::uint32_t y = 0; y < map.size.height; ++y) {
    if (std::abs(polarAngle(map.size, y + 0.5) - polar) > reach) continue;
    for (std::uint32_t x = 0; x < map.size.width; ++x) {
      const dvec3 direction = directionOf(map.size, {x, y});
      const double offset = glm::distance(direction, center);
      if (offset > reach) continue;
      patches.push_back({&map.texels[std::size_t{y} * map.size.width + x], direction,
                         solidAngle(map.size, y), offset});
    }
  }
  std::ranges::sort(patches, {}, &Patch::offset);
  return patches;
}

/// The light above a ceiling of brightness.
struct Excess {
  double ceiling = 0;

  [[nodiscard]] double shareOf(const Patch& patch) const {
    const double value = brightness(*patch.texel);
    return value > ceiling ? 1 - ceiling / value : 0;
  }
  [[nodiscard]] double powerOf(const Patch& patch) const {
    return shareOf(patch) * brightness(*patch.texel) * patch.solidAngle;
  }
};

/// Of a uniform disc that has half its light within the same angle.
double radiusOf(std::vector<Patch> patches, const Excess& excess, const dvec3& center,
                double power) {
  for (Patch& patch : patches) patch.offset = glm::distance(patch.direction, center);
  std::ranges::sort(patches, {}, &Patch::offset);
  double area = 0;
  double missing = power / 2;
  for (const Patch& patch : patches) {
    const double own = excess.powerOf(patch);
    area += patch.solidAngle * (own > missing ? missing / own : 1);
    missing -= own;
    if (missing <= 0) break;
  }
  return std::sqrt(2 * area / pi);
}

}  // namespace

std::optional<EnvironmentSun> RadianceMap::extractSun() {
  const Survey whole = survey(*this);
  const double reach = sunReach + pi / size.height;
  std::vector<Patch> patches = patchesAround(*this, directionOf(size, whole.candidate), 2 * reach);

  dvec2 ring(0);
  for (; !patches.empty() && patches.back().offset > reach; patches.pop_back()) {
    ring += dvec2(brightness(*patches.back().texel), 1) * patches.back().solidAngle;
  }
  if (ring.y == 0) return std::nullopt;
  const Excess excess{glow * ring.x / ring.y};

  double power = 0;
  dvec3 center(0);
  for (const Patch& patch : patches) {
    power += excess.powerOf(patch);
    center += excess.powerOf(patch) * patch.direction;
  }
  if (power <= leastShare * whole.power) return std::nullopt;
  center = glm::normalize(center);
  const double radius = radiusOf(patches, excess, center, power);
  if (!(radius <= widestSun)) return std::nullopt;

  dvec3 illuminance(0);
  for (const Patch& patch : patches) {
    const double share = excess.shareOf(patch);
    illuminance += dvec3(*patch.texel) * share * patch.solidAngle;
    *patch.texel *= static_cast<float>(1 - share);
  }
  return EnvironmentSun{-center, illuminance, static_cast<float>(std::max(radius, realSun))};
}

}  // namespace weft
