#pragma once

#include <cmath>
#include <string_view>
#include <weft/core/math.hpp>

namespace weft {

template <glm::length_t Length, class T>
bool allFinite(const glm::vec<Length, T>& vector) {
  for (glm::length_t i = 0; i < Length; ++i) {
    if (!std::isfinite(vector[i])) return false;
  }
  return true;
}

template <class T>
bool allFinite(const glm::mat<4, 4, T>& matrix) {
  // Zero times anything else is zero.
  const auto zeros = matrix[0] * T{0} + matrix[1] * T{0} + matrix[2] * T{0} + matrix[3] * T{0};
  return zeros.x + zeros.y + zeros.z + zeros.w == 0;
}

/// The vector at unit length, or zero if it has no direction.
inline dvec3 unitOrZero(const dvec3& vector) {
  const double length = glm::length(vector);
  return length > 0 && std::isfinite(length) ? vector / length : dvec3(0);
}

[[noreturn]] void refuse(std::string_view kind, std::string_view name, std::string_view rule);

/// Throws InvalidArgument, naming the thing if it has a name, unless the rule holds.
inline void require(bool holds, std::string_view kind, std::string_view name,
                    std::string_view rule) {
  if (!holds) refuse(kind, name, rule);
}

}  // namespace weft
