#pragma once

#include <weft/draw/gpu_scene.hpp>

namespace weft {

/// Whether any mesh has been simplified. That begins once a frame has culled with a tolerance.
[[nodiscard]] bool hasDetailLevels(const GpuScene& scene);

/// Other threads make detail levels, and each instant takes in those that are ready. This makes the
/// next instant wait for all.
void awaitDetailLevels(const GpuScene& scene);

}  // namespace weft
