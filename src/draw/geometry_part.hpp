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

  /// Its vertices' positions, moved and scaled to lie within the unit cube.
  struct Fitted {
    std::vector<vec3> positions;
    double scale = 1;  ///< That cube's side in the mesh's units.
  };
  [[nodiscard]] Fitted inUnitCube(const Geometry& geometry) const;

  static std::size_t countIn(const Geometry& geometry);
  static GeometryPart of(const Geometry& geometry, std::size_t index);
};

}  // namespace weft::draw
