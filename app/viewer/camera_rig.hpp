#pragma once

#include <weft/scene/bounds.hpp>
#include <weft/scene/camera.hpp>

namespace weft::viewer {

/// A camera that the user moves, around a pivot on its view axis. Drags are in picture heights,
/// with +Y down.
class CameraRig {
 public:
  CameraRig() = default;
  /// The pivot is level with the middle of `subject`, or well ahead of a camera that is inside it.
  CameraRig(const Camera& camera, const Bounds& subject);

  [[nodiscard]] const Camera& camera() const { return camera_; }
  [[nodiscard]] dvec3 pivot() const;

  /// Goes around the pivot, and stops short of the poles.
  void orbit(dvec2 drag);
  /// Turns on the spot.
  void look(dvec2 drag);
  /// What is at the pivot's depth follows the pointer.
  void pan(dvec2 drag);
  /// `direction` is in view space.
  void fly(const dvec3& direction, double seconds);
  void setFieldOfView(double radians) { camera_.lens.yFov = radians; }

  // These glide, as `advance` is called.

  /// Each step comes nearer by the same factor.
  void zoom(double steps);
  /// Slides sideways until the point is the pivot.
  void centerOn(const dvec3& point);
  /// Keeps the direction of view.
  void frame(const Bounds& box, double aspect);
  void advance(double seconds);

 private:
  void turn(dvec2 angles);
  void scaleDistance(double factor);
  void moveTo(const dvec3& eye);
  /// Of the picture, at the pivot.
  [[nodiscard]] double halfHeight() const;

  Camera camera_;
  double distance_ = 1;
  double subjectRadius_ = 1;
  double zoomLeft_ = 0;  ///< The logarithm of a factor on the distance.
  dvec3 slideLeft_{0};
};

}  // namespace weft::viewer
