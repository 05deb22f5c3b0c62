#pragma once

#include <weft/scene/bounds.hpp>
#include <weft/scene/camera.hpp>

namespace weft::shadows {

/// Metres along a camera's axis.
struct DepthRange {
  double nearest = 0;
  double farthest = 0;

  [[nodiscard]] bool empty() const { return nearest > farthest; }
};

/// What a camera sees, under either projection, as a cross-section that moves and grows with depth.
class Beam {
 public:
  Beam(const Camera& camera, double aspect);

  /// The depths between the camera's planes at which it may meet the box. It never misses one.
  [[nodiscard]] DepthRange through(const Bounds& box) const;

  /// The middle of the cross-section at a depth, and the distance from there to its corners.
  [[nodiscard]] dvec3 centerAt(double depth) const { return origin_ + axis_ * depth; }
  [[nodiscard]] double radiusAt(double depth) const { return radius_ + radiusGrowth_ * depth; }

  struct Sphere {
    dvec3 center{0};
    double radius = 0;
  };
  /// Around the part in that range. Its radius does not depend on the camera's pose.
  [[nodiscard]] Sphere sphereAround(DepthRange range) const;

 private:
  DepthRange planes_;
  dvec3 origin_{0};
  dvec3 forward_{0};
  dvec3 axis_{0};  ///< Leans from `forward_` if the lens is shifted.
  // Half of the box around the cross-section.
  dvec3 extent_{0};
  dvec3 extentGrowth_{0};
  double radius_ = 0;
  double radiusGrowth_ = 0;
};

}  // namespace weft::shadows
