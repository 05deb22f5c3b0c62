#pragma once

#include <span>

#include "geometry_part.hpp"

namespace weft::draw {

/// Measures how far anything that can be seen moves, if a point on some triangle of a mesh's
/// vertices stands in for another of them.
///
/// An outline moves by the distance between the two. A highlight or a texture moves by the error of
/// its attribute, divided by how fast that changes along the surface. So both are lengths, which a
/// camera turns into pixels.
class Deviation {
 public:
  Deviation(const Geometry& geometry, const GeometryPart& part);

  /// Moved and scaled to about the unit cube, as are all lengths here.
  [[nodiscard]] std::span<const vec3> positions() const { return positions_; }
  /// That cube's side in the mesh's units.
  [[nodiscard]] double scale() const { return scale_; }

  [[nodiscard]] vec3 pointAt(const uvec3& corners, const vec3& weights) const {
    return positions_[corners.x] * weights.x + positions_[corners.y] * weights.y +
           positions_[corners.z] * weights.z;
  }
  /// Twice the triangle's area long.
  [[nodiscard]] vec3 normalOf(const uvec3& corners) const;
  /// The distance between the two counts `distanceFactor` times.
  [[nodiscard]] float of(std::uint32_t vertex, const uvec3& corners, const vec3& weights,
                         float distanceFactor) const;

 private:
  struct Attribute {
    std::vector<vec4> values;
    std::vector<float> slopes;  ///< The steepest along each vertex's edges.
    float tolerance = 0;        ///< An error that cannot be seen.
    bool isDirection = false;
  };

  template <class ValueOf>
  void addAttribute(const GeometryPart& part, float tolerance, bool isDirection,
                    const ValueOf& valueOf);

  std::vector<vec3> positions_;
  double scale_ = 1;
  std::vector<Attribute> attributes_;
  std::vector<vec3> faceNormals_;  ///< If it is shaded flat: of one triangle at each vertex.
};

}  // namespace weft::draw
