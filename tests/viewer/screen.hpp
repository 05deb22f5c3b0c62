#pragma once

#include <cstdint>

namespace weft::viewer {

/// What the X server shows there, as 0xRRGGBB. Xlib's macros keep it in a file of its own.
std::uint64_t screenPixel(int x, int y);

}  // namespace weft::viewer
