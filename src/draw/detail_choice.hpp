#pragma once

#include <weft/draw/gpu_scene.hpp>

namespace weft::draw {

/// The error in metres that stays within `tolerance`, a share of the picture's height, anywhere in
/// the picture. It is for a point whose clip-space w is 1, and grows with w. A tolerance above 0
/// asks the scene to make its detail levels.
float allowedError(const GpuScene& scene, const Lens& lens, double aspect, double tolerance);

}  // namespace weft::draw
