#include <cmath>
#include <weft/effect/scissor.hpp>

namespace weft {

// In float, 0.3 of 100 pixels would round up to 31.
std::optional<Rect> scissorPixels(const NormalizedRect& region, Size target) {
  const double width = target.width;
  const double height = target.height;
  const double left = std::max(std::floor(region.x * width), 0.0);
  const double right = std::min(std::ceil((region.x + region.width) * width), width);
  const double top = std::max(std::floor((1 - region.y - region.height) * height), 0.0);
  const double bottom = std::min(std::ceil((1 - region.y) * height), height);
  if (!(region.width > 0 && region.height > 0 && left < right && top < bottom)) return std::nullopt;
  const auto whole = [](double pixels) { return static_cast<std::uint32_t>(pixels); };
  return Rect{whole(left), whole(top), whole(right - left), whole(bottom - top)};
}

}  // namespace weft
