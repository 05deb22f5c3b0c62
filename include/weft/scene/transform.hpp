#pragma once

#include <glm/ext/quaternion_double.hpp>
#include <weft/core/math.hpp>

namespace weft {

/// Scales, then rotates, then translates.
struct Transform {
  dvec3 translation{0};
  glm::dquat rotation{1, 0, 0, 0};
  dvec3 scale{1};

  [[nodiscard]] dmat4 matrix() const;
  operator dmat4() const { return matrix(); }
};

}  // namespace weft
