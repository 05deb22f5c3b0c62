#pragma once

#include <array>
#include <limits>
#include <weft/core/math.hpp>

namespace weft {

/// An axis-aligned box. A default one is empty.
struct Bounds {
  dvec3 min{std::numeric_limits<double>::infinity()};
  dvec3 max{-std::numeric_limits<double>::infinity()};

  [[nodiscard]] bool empty() const { return min.x > max.x; }
  [[nodiscard]] dvec3 center() const { return (min + max) * 0.5; }
  [[nodiscard]] dvec3 halfExtent() const { return (max - min) * 0.5; }
  /// Of the sphere around the box; 0 when empty.
  [[nodiscard]] double radius() const;
  /// Bits 0, 1 and 2 of a corner's index choose `max` along x, y and z.
  [[nodiscard]] std::array<dvec3, 8> corners() const;

  void add(const dvec3& point);
  void add(const Bounds& other);
  /// The box around this one's image.
  [[nodiscard]] Bounds transformed(const dmat4& transform) const;
};

}  // namespace weft
