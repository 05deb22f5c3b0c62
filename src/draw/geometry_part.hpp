#pragma once

#include <weft/scene/geometry.hpp>

namespace weft::draw {

/// A run of a geometry's primitives that is small enough for any device.
struct GeometryPart {
  /// The geometry's vertices in order of first use, which drops unused ones and helps the cache.
  std::vector<std::uint32_t> vertices;
  std::vector<std::uint32_t> indices;  ///< Into `vertices`.

  [[nodiscard]] uvec3 triangle(std::size_t index) const {
    return {indices[3 * index], indices[3 * index + 1], indices[3 * index + 2]};
  }

  static std::size_t countIn(const Geometry& geometry);
  static GeometryPart of(const Geometry& geometry, std::size_t index);
};

}  // namespace weft::draw
