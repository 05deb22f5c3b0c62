#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace weft {

/// An extent in pixels.
struct Size {
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  [[nodiscard]] constexpr bool empty() const { return width == 0 || height == 0; }
  [[nodiscard]] constexpr std::uint64_t area() const { return std::uint64_t{width} * height; }
  [[nodiscard]] constexpr double aspect() const { return static_cast<double>(width) / height; }

  /// Rounded down, and never below one pixel.
  [[nodiscard]] constexpr Size scaled(double x, double y) const {
    return {static_cast<std::uint32_t>(std::clamp(width * x, 1.0, 4e9)),
            static_cast<std::uint32_t>(std::clamp(height * y, 1.0, 4e9))};
  }
  [[nodiscard]] constexpr Size mip(std::uint32_t level) const {
    return {std::max(width >> level, 1U), std::max(height >> level, 1U)};
  }
  /// The length of a mip chain that ends at one pixel.
  [[nodiscard]] constexpr std::uint32_t mipCount() const {
    return static_cast<std::uint32_t>(std::bit_width(std::max(width, height)));
  }

  bool operator==(const Size&) const = default;
};

/// Pixels, from the top left.
struct Rect {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  bool operator==(const Rect&) const = default;
};

}  // namespace weft
