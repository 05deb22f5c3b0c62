#include "deviation.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/mat3x4.hpp>

namespace weft::draw {
namespace {

constexpr float angleTolerance = 0.02F;
constexpr float colorTolerance = 0.002F;
constexpr float uvTolerance = 1e-5F;
/// Keeps divisions finite.
constexpr float tiny = 1e-30F;

template <class Vector>
Vector unitOf(const Vector& vector) {
  return vector * (1 / std::max(glm::length(vector), tiny));
}

}  // namespace

Deviation::Deviation(const Geometry& geometry, const GeometryPart& part) {
  GeometryPart::Fitted fitted = part.inUnitCube(geometry);
  positions_ = std::move(fitted.positions);
  scale_ = fitted.scale;

  if (geometry.normals.empty()) {
    faceNormals_.resize(positions_.size());
    for (std::size_t triangle = 0; triangle < part.indices.size() / 3; ++triangle) {
      const uvec3 at = part.triangle(triangle);
      faceNormals_[at.x] = faceNormals_[at.y] = faceNormals_[at.z] = unitOf(normalOf(at));
    }
  } else {
    addAttribute(part, angleTolerance, true,
                 [&](auto at) { return vec4(geometry.normals[at], 0); });
  }
  if (!geometry.tangents.empty())
    addAttribute(part, angleTolerance, true, [&](auto at) { return geometry.tangents[at]; });
  if (!geometry.colors.empty())
    addAttribute(part, colorTolerance, false, [&](auto at) { return geometry.colors[at]; });
  for (const std::vector<vec2>& uvs : geometry.uvs) {
    for (int axis = 0; axis < 2 && !uvs.empty(); ++axis)
      addAttribute(part, uvTolerance, false, [&](auto at) { return vec4(uvs[at][axis], 0, 0, 0); });
  }
}

template <class ValueOf>
void Deviation::addAttribute(const GeometryPart& part, float tolerance, bool isDirection,
                             const ValueOf& valueOf) {
  Attribute attribute{{}, std::vector(positions_.size(), tiny), tolerance, isDirection};
  for (const std::uint32_t vertex : part.vertices)
    attribute.values.push_back(isDirection ? unitOf(valueOf(vertex)) : valueOf(vertex));
  for (std::size_t triangle = 0; triangle < part.indices.size() / 3; ++triangle) {
    const uvec3 corners = part.triangle(triangle);
    for (int from = 2, to = 0; to < 3; from = to++) {
      const std::uint32_t a = corners[from];
      const std::uint32_t b = corners[to];
      const float length = glm::distance(positions_[a], positions_[b]);
      if (length == 0) continue;
      const float slope = glm::distance(attribute.values[a], attribute.values[b]) / length;
      attribute.slopes[a] = std::max(attribute.slopes[a], slope);
      attribute.slopes[b] = std::max(attribute.slopes[b], slope);
    }
  }
  attributes_.push_back(std::move(attribute));
}

vec3 Deviation::normalOf(const uvec3& corners) const {
  const vec3 first = positions_[corners.x];
  return glm::cross(positions_[corners.y] - first, positions_[corners.z] - first);
}

float Deviation::of(std::uint32_t vertex, const uvec3& corners, const vec3& weights,
                    float distanceFactor) const {
  const auto distanceTo = [&](const vec3& point) {
    return glm::distance(positions_[vertex], point);
  };
  const float distance = distanceFactor * distanceTo(pointAt(corners, weights));
  float slide = 0;
  if (!faceNormals_.empty() &&
      glm::distance(unitOf(normalOf(corners)), faceNormals_[vertex]) > angleTolerance) {
    slide = 1;
  }
  for (const auto& [values, slopes, tolerance, isDirection] : attributes_) {
    const vec4 shown = values[corners.x] * weights.x + values[corners.y] * weights.y +
                       values[corners.z] * weights.z;
    const float error = glm::distance(isDirection ? unitOf(shown) : shown, values[vertex]);
    slide = std::max(slide, (error - tolerance) / slopes[vertex]);
  }
  if (slide <= distance) return distance;
  // What the triangle shows is true at its corners, so nothing has come from farther than those.
  const vec3 reaches(distanceTo(positions_[corners.x]), distanceTo(positions_[corners.y]),
                     distanceTo(positions_[corners.z]));
  return std::max(distance, std::min(slide, glm::dot(weights, reaches)));
}

}  // namespace weft::draw
