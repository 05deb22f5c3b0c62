#pragma once

#include <string>
#include <weft/scene/scene.hpp>

namespace weft {

/// A JSON object with the camera's Calibration for a picture of that size, as rows of numbers.
std::string cameraJson(const Camera& camera, Size size);

/// A JSON object that names the node behind each ID and instance ID.
std::string idTableJson(const Scene& scene);

}  // namespace weft
