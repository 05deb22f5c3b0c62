#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "beam.hpp"

namespace weft::shadows {

inline constexpr std::uint32_t maxCascades = 4;

/// A directional light.
struct Sun {
  std::uint32_t light = 0;  ///< Its index in `lights`, or `environmentSunIndex`.
  dmat3 axes{1};            ///< Light space: right, up, and towards the light.
  double angularRadius = 0;
};

/// What cascades are fitted to.
struct Stage {
  Beam view;
  Bounds scene;
  Bounds casters;          ///< Every ray that makes a shadow passes through these.
  DepthRange visible;      ///< Of the scene in the view, as far as shadows reach.
  double nearest = 0;      ///< About the least depth at which shadows will be seen.
  std::uint32_t size = 0;  ///< The side of the square of texels that a sun's cascades share.
};

/// A square column along a sun's direction. It is used inside a window that follows the view
/// smoothly, and stays where it is until that window comes to its edge.
struct Cascade {
  // In light space:
  dvec2 center{0};
  double halfSide = 0;
  double top = 0;
  double bottom = 0;
  dvec2 windowCenter{0};
  double windowHalfSide = 0;  ///< Infinite for the last cascade.

  [[nodiscard]] Camera camera(const Sun& sun) const;
};

/// The cascades of all suns.
struct Cascades {
  std::uint32_t count = 0;  ///< For each sun.
  std::uint32_t side = 0;   ///< Of each map, in texels.
  bool needsFloatDepth = false;
  std::vector<Cascade> maps;  ///< A sun's are together, finest first.

  [[nodiscard]] std::span<const Cascade> of(std::size_t sun) const {
    return std::span(maps).subspan(sun * count, count);
  }
};

/// Keeps as much of `previous` as still serves, so that its maps need not be drawn again.
Cascades fitCascades(const Stage& stage, std::span<const Sun> suns, const Cascades& previous);

/// How far beyond the casters' own outline a sun's penumbras can reach, in metres.
double widestPenumbra(const Stage& stage, const Sun& sun);

}  // namespace weft::shadows
