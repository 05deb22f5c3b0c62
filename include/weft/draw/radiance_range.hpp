#pragma once

#include <weft/core/image.hpp>

namespace weft {

/// The power of two that fits values up to `peak` into half floats. It is 1 unless they would
/// overflow, or be so small that they lose precision.
float halfFloatScale(float peak);

/// With 0 for each channel that is negative or not finite.
vec3 finiteRadiance(vec3 color);

/// The greatest finite colour channel.
float peakValue(const Image& image);

}  // namespace weft
