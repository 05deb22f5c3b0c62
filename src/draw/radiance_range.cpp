#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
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
  if (image.format() != Format::RGBA32Float) return peakValue(image.converted(Format::RGBA32Float));
  // Finite floats from 0 up have the same order as their bits, and all others come after them.
  constexpr std::uint32_t infinity = 0x7F800000;
  const std::span<const std::byte> bytes = image.bytes();
  std::uint32_t peak = 0;
  for (std::size_t offset = 0; offset < bytes.size(); offset += sizeof(vec4)) {
    std::array<std::uint32_t, 3> color{};
    std::memcpy(color.data(), &bytes[offset], sizeof color);
    for (const std::uint32_t bits : color) peak = std::max(peak, bits < infinity ? bits : 0);
  }
  return std::bit_cast<float>(peak);
}

}  // namespace weft
