#include <algorithm>
#include <cmath>
#include <weft/draw/radiance_range.hpp>

namespace weft {

float halfFloatScale(float peak) {
  constexpr float highest = 32768;
  constexpr float lowest = 1.0F / 16;
  if (peak > highest) return std::exp2(-std::ceil(std::log2(std::min(peak, 1e37F) / highest)));
  if (peak > 1e-30F && peak < lowest) return std::exp2(-std::floor(std::log2(peak)));
  return 1;
}

vec3 finiteRadiance(vec3 color) {
  const auto finite = [](float value) { return value > 0 && std::isfinite(value) ? value : 0; };
  return {finite(color.r), finite(color.g), finite(color.b)};
}

float peakValue(const Image& image) {
  float peak = 0;
  for (std::uint32_t y = 0; y < image.size().height; ++y) {
    for (std::uint32_t x = 0; x < image.size().width; ++x) {
      const vec3 color = finiteRadiance(image.at(x, y));
      peak = std::max({peak, color.r, color.g, color.b});
    }
  }
  return peak;
}

}  // namespace weft
