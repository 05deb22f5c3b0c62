#include <cmath>
#include <numbers>
#include <weft/scene/camera.hpp>

#include "checks.hpp"

namespace weft {
namespace {

void requireOfLens(bool holds, std::string_view rule) {
  require(holds, "lens", {}, rule);
}

bool isPositive(double value) {
  return value > 0 && std::isfinite(value);
}

dmat4 perspective(const Lens& lens) {
  requireOfLens(lens.yFov > 0 && lens.yFov < std::numbers::pi, "yFov must lie between 0 and pi");
  requireOfLens(isPositive(lens.zNear), "zNear must be positive");
  dmat4 matrix(0);
  matrix[1][1] = 1 / std::tan(lens.yFov / 2);
  const double depthScale = lens.zNear / (lens.zFar - lens.zNear);  // 0 for an infinite zFar.
  matrix[2] = {-lens.shift, depthScale, -1};
  matrix[3][2] = lens.zNear * (1 + depthScale);
  return matrix;
}

dmat4 orthographic(const Lens& lens) {
  requireOfLens(isPositive(lens.halfHeight), "halfHeight must be positive");
  requireOfLens(std::isfinite(lens.zFar - lens.zNear),
                "an orthographic lens needs a finite zNear and zFar");
  dmat4 matrix(0);
  matrix[1][1] = 1 / lens.halfHeight;
  matrix[2][2] = 1 / (lens.zFar - lens.zNear);
  matrix[3] = {lens.shift, lens.zFar * matrix[2][2], 1};
  return matrix;
}

}  // namespace

Lens Lens::fromIntrinsics(dvec2 focal, dvec2 principalPoint, Size size) {
  requireOfLens(isPositive(focal.x) && isPositive(focal.y), "focal lengths must be positive");
  requireOfLens(allFinite(principalPoint), "the principal point must be finite");
  requireOfLens(!size.empty(), "the image size must not be empty");
  const dvec2 axisUv = (principalPoint + 0.5) / dvec2(size.width, size.height);
  return {.yFov = 2 * std::atan(size.height / (2 * focal.y)),
          .pixelAspect = focal.y / focal.x,
          .shift = {2 * axisUv.x - 1, 1 - 2 * axisUv.y},
          .authoredAspect = size.aspect()};
}

dmat4 Lens::matrix(double aspect) const {
  requireOfLens(isPositive(aspect) && isPositive(pixelAspect),
                "the aspect and pixelAspect must be positive");
  requireOfLens(zFar > zNear, "zFar must lie beyond zNear");
  dmat4 result = projection == Projection::Perspective ? perspective(*this) : orthographic(*this);
  result[0][0] = result[1][1] / (aspect * pixelAspect);
  requireOfLens(allFinite(result), "its shift and magnification must be finite");
  return result;
}

Camera Camera::lookAt(const dvec3& eye, const dvec3& target, const Lens& lens) {
  const dvec3 backward = unitOrZero(eye - target);
  require(backward != dvec3(0), "camera", {}, "its eye and target must be finite and apart");
  const dvec3 level(backward.z, 0, -backward.x);
  const dvec3 right = glm::length(level) > 1e-12 ? glm::normalize(level) : dvec3(1, 0, 0);
  return {.lens = lens,
          .transform = {dvec4(right, 0), dvec4(glm::cross(backward, right), 0), dvec4(backward, 0),
                        dvec4(eye, 1)}};
}

dmat3 Camera::orientation() const {
  const dvec3 backward = unitOrZero(dvec3(transform[2]));
  const dvec3 side = glm::cross(unitOrZero(dvec3(transform[1])), backward);
  require(allFinite(transform) && glm::length(side) > 1e-12, "camera", {},
          "its transform must be finite, with Y and Z axes that are neither zero nor parallel");
  const dvec3 right = glm::normalize(side);
  return {right, glm::cross(backward, right), backward};
}

}  // namespace weft
