#pragma once

#include <cstdint>
#include <weft/scene/camera.hpp>

namespace weft {

/// One of `count` positions in a pixel, from its centre. They form a rank-1 lattice, which has one
/// sample in each row and column and so gives edges of every direction all their shades.
vec2 samplePosition(std::uint32_t index, std::uint32_t count);

/// The camera that shows on `to` pixels exactly what this one shows on `from`. Rounding makes the
/// two differ in shape, which the pixels' aspect takes up.
Camera resampled(Camera camera, Size from, Size to);

}  // namespace weft
