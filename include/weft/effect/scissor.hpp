#pragma once

#include <optional>
#include <weft/core/size.hpp>

namespace weft {

/// A part of a target, in fractions of its size, from the bottom left.
struct NormalizedRect {
  double x = 0;
  double y = 0;
  double width = 1;
  double height = 1;
};

/// The pixels of the target that the region touches; none if it touches none.
std::optional<Rect> scissorPixels(const NormalizedRect& region, Size target);

}  // namespace weft
