#include "cascades.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <limits>

namespace weft::shadows {
namespace {

/// A map is this much wider than its window, which is how far the view may move without a redraw.
constexpr double slack = 1.2;
/// A map is kept until it is this many times as wide as it need be.
constexpr double mostWaste = 1.7;
/// Between the widths of neighbouring cascades.
constexpr double steepestRatio = 4;
/// The finest cascade is as wide as the view is at this multiple of the nearest depth.
constexpr double finestDepth = 4;

/// Rounds up to one of eight steps in each octave, so that similar views get the same size.
double roundUpSize(double size) {
  return std::exp2(std::ceil(std::log2(size) * 8) / 8);
}

double largerOf(dvec2 values) {
  return std::max(values.x, values.y);
}

dvec2 project(const Sun& sun, const dvec3& point) {
  return dvec2(point * sun.axes);
}

/// The part of light space that a sun's last cascade must hold, and the size to give it.
struct Coverage {
  dvec2 center{0};
  dvec2 halfExtent{0};
  double halfSide = 0;
};

Coverage coverageOf(const Stage& stage, const Sun& sun) {
  const Beam::Sphere seen = stage.view.sphereAround(stage.visible);
  const Bounds casters = stage.casters.transformed(dmat4(glm::transpose(sun.axes)));
  // The least margin keeps the filter's taps inside the map.
  const double margin = widestPenumbra(stage, sun) + casters.radius() * 4 / stage.size;
  const dvec2 reach = dvec2(casters.halfExtent()) + std::max(margin, seen.radius * 1e-6);
  const dvec2 middle(casters.center());
  const double halfSide = std::min(largerOf(reach), seen.radius * slack);
  if (halfSide == largerOf(reach)) return {middle, reach, halfSide};

  const dvec2 focus = project(sun, seen.center);
  const dvec2 low = glm::clamp(focus - seen.radius, middle - reach, middle + reach);
  const dvec2 high = glm::clamp(focus + seen.radius, middle - reach, middle + reach);
  return {(low + high) / 2.0, (high - low) / 2.0, halfSide};
}

/// Cascades share their texels, so another one pays only if the widths differ enough.
std::uint32_t countFor(double widestOverFinest) {
  constexpr std::array thresholds{2.5, 6.0, 16.0};
  return 1 + static_cast<std::uint32_t>(std::ranges::count_if(
                 thresholds, [&](double threshold) { return widestOverFinest > threshold; }));
}

std::uint32_t chooseCount(double widestOverFinest, std::uint32_t previous) {
  const bool serves = previous >= countFor(widestOverFinest / mostWaste) &&
                      previous <= countFor(widestOverFinest * mostWaste);
  return serves ? previous : countFor(widestOverFinest);
}

/// Moves the cascade by whole texels, if it must, to hold a rectangle.
void moveOver(Cascade& cascade, dvec2 center, dvec2 halfExtent, std::uint32_t side) {
  const double texel = 2 * cascade.halfSide / side;
  if (largerOf(glm::abs(center - cascade.center) + halfExtent) > cascade.halfSide) {
    cascade.center = center;
  }
  cascade.center = glm::round(cascade.center / texel) * texel;
}

/// Makes the cascade as deep as the scene is in its column, unless it is about so already.
void fitDepth(Cascade& cascade, const Sun& sun, const Bounds& scene) {
  Cascade column = cascade;
  const double middle = glm::dot(scene.center(), sun.axes[2]);
  column.top = middle + scene.radius() + cascade.halfSide;
  column.bottom = middle - scene.radius() - cascade.halfSide;
  const DepthRange range = Beam(column.camera(sun), 1).through(scene);
  const double top = range.empty() ? middle : column.top - range.nearest;
  const double bottom = range.empty() ? middle : column.top - range.farthest;
  const double margin = (top - bottom + cascade.halfSide) / 16;
  const bool serves = cascade.top > top && cascade.bottom < bottom &&
                      cascade.top - cascade.bottom < mostWaste * (top - bottom + 2 * margin);
  if (serves) return;
  cascade.top = top + margin;
  cascade.bottom = bottom - margin;
}

/// Starts the cascade afresh at the wanted size, unless its own lies between `least` and too large.
void resize(Cascade& cascade, double wanted, double least) {
  if (cascade.halfSide >= least && cascade.halfSide <= wanted * mostWaste) return;
  cascade = {.center = dvec2(std::numeric_limits<double>::infinity()),
             .halfSide = roundUpSize(wanted)};
}

void fitSun(const Stage& stage, const Sun& sun, double finest, std::uint32_t side,
            std::span<Cascade> cascades) {
  const Coverage coverage = coverageOf(stage, sun);
  Cascade& last = cascades.back();
  resize(last, coverage.halfSide, largerOf(coverage.halfExtent));
  moveOver(last, coverage.center, coverage.halfExtent, side);
  last.windowHalfSide = std::numeric_limits<double>::infinity();

  const auto steps = static_cast<double>(cascades.size() - 1);
  for (std::size_t index = 0; index + 1 < cascades.size(); ++index) {
    const double ratio =
        std::clamp(std::pow(coverage.halfSide / finest, 1 / steps), 1.5, steepestRatio);
    const double wanted = coverage.halfSide / std::pow(ratio, steps - static_cast<double>(index));
    Cascade& cascade = cascades[index];
    resize(cascade, wanted, wanted / mostWaste);
    cascade.windowHalfSide = cascade.halfSide / slack;
    const double depth = stage.visible.nearest + 0.7 * cascade.windowHalfSide;
    cascade.windowCenter = project(sun, stage.view.centerAt(depth));
    moveOver(cascade, cascade.windowCenter, dvec2(cascade.windowHalfSide), side);
  }
  for (Cascade& cascade : cascades) fitDepth(cascade, sun, stage.scene);
}

}  // namespace

Camera Cascade::camera(const Sun& sun) const {
  dmat4 transform(sun.axes);
  transform[3] = dvec4(sun.axes * dvec3(center, top), 1);
  return {{.projection = Projection::Orthographic,
           .halfHeight = halfSide,
           .zNear = 0,
           .zFar = top - bottom},
          transform};
}

double widestPenumbra(const Stage& stage, const Sun& sun) {
  const dvec3 crossings = 2.0 * stage.scene.halfExtent() / glm::max(glm::abs(sun.axes[2]), 1e-9);
  const double longestRay = std::min({crossings.x, crossings.y, crossings.z});
  return std::min(longestRay * std::tan(sun.angularRadius), 2 * stage.casters.radius());
}

Cascades fitCascades(const Stage& stage, std::span<const Sun> suns, const Cascades& previous) {
  if (suns.empty()) return {};
  const double finest = stage.view.radiusAt(finestDepth * stage.nearest);
  double widest = 0;
  for (const Sun& sun : suns) widest = std::max(widest, coverageOf(stage, sun).halfSide);

  Cascades next{.count = chooseCount(widest / finest, previous.count)};
  next.side = static_cast<std::uint32_t>(stage.size / std::sqrt(next.count)) & ~1U;
  if (next.count == previous.count && next.side == previous.side) next = previous;
  next.maps.resize(suns.size() * next.count);
  for (std::size_t index = 0; index < suns.size(); ++index) {
    fitSun(stage, suns[index], finest, next.side,
           std::span(next.maps).subspan(index * next.count, next.count));
  }
  for (const Cascade& cascade : next.maps) {
    const double texelsDeep = (cascade.top - cascade.bottom) * next.side / (2 * cascade.halfSide);
    next.needsFloatDepth = next.needsFloatDepth || texelsDeep > 32768;
  }
  return next;
}

}  // namespace weft::shadows
