#pragma once

#include <cstdint>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace weft {

using glm::dmat3, glm::dmat4, glm::dvec2, glm::dvec3, glm::dvec4;
using glm::ivec2, glm::uvec2, glm::uvec3, glm::uvec4;
using glm::mat3, glm::mat4, glm::vec2, glm::vec3, glm::vec4;

template <class T>
constexpr T divideUp(T value, T divisor) {
  return (value + divisor - T{1}) / divisor;
}

template <class T>
constexpr T roundUp(T value, T multiple) {
  return divideUp(value, multiple) * multiple;
}

}  // namespace weft
