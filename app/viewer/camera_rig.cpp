#include "camera_rig.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <numbers>

namespace weft::viewer {
namespace {

constexpr double radiansPerDrag = std::numbers::pi;
constexpr double steepestPitch = std::numbers::pi / 2 - 0.01;
constexpr double zoomPerStep = 0.15;
constexpr double glideSeconds = 0.06;

}  // namespace

CameraRig::CameraRig(const Camera& camera, const Bounds& subject)
    : camera_(camera), subjectRadius_(subject.radius() > 0 ? subject.radius() : 1) {
  const dvec3 middle = subject.empty() ? dvec3(0) : subject.center();
  distance_ = std::max(glm::dot(camera.position() - middle, camera.orientation()[2]),
                       0.25 * subjectRadius_);
}

dvec3 CameraRig::pivot() const {
  return camera_.position() - distance_ * camera_.orientation()[2];
}

void CameraRig::orbit(dvec2 drag) {
  const dvec3 center = pivot();
  turn(-radiansPerDrag * drag);
  moveTo(center + distance_ * camera_.orientation()[2]);
}

void CameraRig::look(dvec2 drag) {
  turn(-0.5 * radiansPerDrag * drag);
}

void CameraRig::pan(dvec2 drag) {
  moveTo(camera_.position() +
         camera_.orientation() * dvec3(-drag.x, drag.y, 0) * 2.0 * halfHeight());
}

void CameraRig::fly(const dvec3& direction, double seconds) {
  const double speed = 0.5 * std::max(distance_, 0.05 * subjectRadius_);
  moveTo(camera_.position() + camera_.orientation() * direction * speed * seconds);
}

void CameraRig::zoom(double steps) {
  zoomLeft_ -= zoomPerStep * steps;
}

void CameraRig::centerOn(const dvec3& point) {
  const double depth = glm::dot(camera_.position() - point, camera_.orientation()[2]);
  if (depth > 0) distance_ = depth;
  slideLeft_ = point - pivot();
}

void CameraRig::frame(const Bounds& box, double aspect) {
  if (!(box.radius() > 0)) return;
  slideLeft_ = box.center() - pivot();
  double halfSide = halfHeight() * std::min(aspect, 1.0);
  // A sphere touches the sides of a pyramid nearer to the eye than its centre.
  if (camera_.lens.projection == Projection::Perspective) {
    halfSide /= std::hypot(1.0, halfSide / distance_);
  }
  zoomLeft_ = std::log(box.radius() / halfSide);
}

void CameraRig::advance(double seconds) {
  const double left = std::abs(zoomLeft_) + glm::length(slideLeft_) / halfHeight();
  if (left == 0) return;
  const double share = left < 1e-3 ? 1 : 1 - std::exp(-seconds / glideSeconds);
  moveTo(camera_.position() + share * slideLeft_);
  scaleDistance(std::exp(share * zoomLeft_));
  slideLeft_ *= 1 - share;
  zoomLeft_ *= 1 - share;
}

void CameraRig::turn(dvec2 angles) {
  const dmat3 axes = camera_.orientation();
  const double pitch = std::asin(std::clamp(-axes[2].y, -1.0, 1.0));
  const double tilt = std::clamp(pitch + angles.y, -steepestPitch, steepestPitch) - pitch;
  // The camera's own X would not do, since a file's camera may be rolled.
  const dvec3 level = glm::cross(dvec3(0, 1, 0), axes[2]);
  const dvec3 hinge = glm::length(level) > 1e-6 ? level : axes[0];
  const dvec3 eye = camera_.position();
  camera_.transform =
      glm::rotate(glm::rotate(dmat4(1), angles.x, dvec3(0, 1, 0)), tilt, hinge) * dmat4(axes);
  moveTo(eye);
}

void CameraRig::scaleDistance(double factor) {
  const double size = halfHeight();
  factor = std::clamp(size * factor, 1e-6 * subjectRadius_, 1e4 * subjectRadius_) / size;
  Lens& lens = camera_.lens;
  if (lens.projection == Projection::Orthographic) {
    lens.halfHeight *= factor;
    return;
  }
  const dvec3 center = pivot();
  distance_ *= factor;
  moveTo(center + distance_ * camera_.orientation()[2]);
}

void CameraRig::moveTo(const dvec3& eye) {
  camera_.transform[3] = dvec4(eye, 1);
  // A file's clipping planes suit only the place where it put the camera.
  Lens& lens = camera_.lens;
  if (lens.projection == Projection::Perspective) {
    lens.zNear = 0.01 * std::min(distance_, subjectRadius_);
    lens.zFar = Lens().zFar;
  } else {
    lens.zFar = std::max(lens.zFar, distance_ + 2 * subjectRadius_);
  }
}

double CameraRig::halfHeight() const {
  const Lens& lens = camera_.lens;
  return lens.projection == Projection::Orthographic ? lens.halfHeight
                                                     : distance_ * std::tan(lens.yFov / 2);
}

}  // namespace weft::viewer
