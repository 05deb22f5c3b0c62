#pragma once

#include <cstdint>
#include <span>

namespace weft::draw {

/// Indices for the same triangles that name corners rather than vertices, counted from
/// `firstCorner`. Each triangle starts with a corner of its own, so a flat-shaded output can carry
/// its number. The others are earlier corners at the same vertex, so that most are still shared.
/// It turns each triangle of `indices` to match, so that both lists give the very same depth.
void writeCornerIndices(std::span<std::uint32_t> indices, std::uint32_t firstCorner,
                        std::span<std::uint32_t> corners);

}  // namespace weft::draw
