#pragma once

#include <weft/scene/camera.hpp>

namespace weft {

/// A camera in OpenCV's convention: its +X is right, +Y down and +Z forward, and the first pixel's
/// centre is (0, 0).
struct Calibration {
  /// To pixels, from (x / z, y / z, 1), or from (x, y, 1) if the lens is orthographic.
  dmat3 intrinsics{1};
  dmat4 worldToCamera{1};
  dmat4 cameraToWorld{1};
};

/// For a picture of that size. Throws InvalidArgument for a camera that cannot project.
Calibration calibrationOf(const Camera& camera, Size size);

/// Turns a Camera's transform into OpenCV's camera-to-world matrix, and the other way round.
dmat4 flipCameraAxes(dmat4 toWorld);

}  // namespace weft
