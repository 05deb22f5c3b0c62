#include "beam.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace weft::shadows {
namespace {

constexpr DepthRange nowhere{1, 0};

/// Keeps the depths at which `rate * depth <= limit`.
void narrow(DepthRange& range, double rate, double limit) {
  if (rate > 0) {
    range.farthest = std::min(range.farthest, limit / rate);
  } else if (rate < 0) {
    range.nearest = std::max(range.nearest, limit / rate);
  } else if (limit < 0) {
    range = nowhere;
  }
}

}  // namespace

Beam::Beam(const Camera& camera, double aspect)
    : planes_{camera.lens.zNear, camera.lens.zFar}, origin_(camera.position()) {
  const dmat3 axes = camera.orientation();
  const dmat4 projection = camera.lens.matrix(aspect);
  const dvec2 half = 1.0 / dvec2(projection[0].x, projection[1].y);
  const dvec3 shift = axes * dvec3(-camera.lens.shift * half, 0);
  const dvec3 extent = glm::abs(axes[0]) * half.x + glm::abs(axes[1]) * half.y;
  axis_ = forward_ = -axes[2];
  if (camera.lens.projection == Projection::Perspective) {
    axis_ += shift;
    extentGrowth_ = extent;
    radiusGrowth_ = glm::length(half);
  } else {
    origin_ += shift;
    extent_ = extent;
    radius_ = glm::length(half);
  }
}

DepthRange Beam::through(const Bounds& box) const {
  if (box.empty()) return nowhere;
  DepthRange range = planes_;
  for (int axis = 0; axis < 3; ++axis) {
    narrow(range, axis_[axis] - extentGrowth_[axis], box.max[axis] - origin_[axis] + extent_[axis]);
    narrow(range, -axis_[axis] - extentGrowth_[axis],
           origin_[axis] - box.min[axis] + extent_[axis]);
  }
  // The box's own depths bound what the tests above leave open for a wide beam.
  const double middle = glm::dot(box.center() - origin_, forward_);
  const double half = glm::dot(box.halfExtent(), glm::abs(forward_));
  return {std::max(range.nearest, middle - half), std::min(range.farthest, middle + half)};
}

Beam::Sphere Beam::sphereAround(DepthRange range) const {
  // It is as far from the near corners as from the far ones, unless that is past the far end.
  const double middle = (range.nearest + range.farthest) / 2;
  const double depth = std::min(middle * (1 + radiusGrowth_ * radiusGrowth_), range.farthest);
  const auto toCorners = [&](double end) {
    const double sideways = glm::length(axis_ - forward_) * std::abs(end - depth);
    return std::hypot(end - depth, radiusAt(end) + sideways);
  };
  return {centerAt(depth), std::max(toCorners(range.nearest), toCorners(range.farthest))};
}

}  // namespace weft::shadows
