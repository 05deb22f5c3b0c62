#include "panorama.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <glm/common.hpp>
#include <limits>
#include <weft/draw/radiance_range.hpp>

#include "radiance_map.hpp"

// An 8k panorama has 33 million texels, so these loops read plain floats and have no branches.

namespace weft {
namespace {

/// Four sides of the largest prefiltered cube.
constexpr std::uint32_t widestLight = 2048;

/// RGBA32Float texels.
struct Texels {
  Size size;
  std::span<const std::byte> bytes;

  /// With 0 for each channel that is negative or not finite.
  [[nodiscard]] vec4 operator[](std::size_t index) const {
    constexpr auto largest = std::bit_cast<std::uint32_t>(std::numeric_limits<float>::max());
    std::array<std::uint32_t, 4> bits{};
    std::memcpy(bits.data(), &bytes[index * sizeof bits], sizeof bits);
    for (std::uint32_t& channel : bits) channel = channel <= largest ? channel : 0;
    return std::bit_cast<vec4>(bits);
  }
};

Texels texelsOf(const RadianceMap& map) {
  return {map.size, std::as_bytes(std::span(map.texels))};
}

float peakOf(const Texels& texels) {
  vec4 peak(0);
  for (std::size_t index = 0; index < texels.size.area(); ++index) {
    peak = glm::max(peak, texels[index]);
  }
  return std::max({peak.r, peak.g, peak.b});
}

/// Averages blocks of texels, so that neither side is longer than `longest`.
RadianceMap reduced(const Texels& texels, std::uint32_t longest) {
  const Size from = texels.size;
  const std::uint32_t step = divideUp(std::max(from.width, from.height), longest);
  const Size to{divideUp(from.width, step), divideUp(from.height, step)};
  RadianceMap map{to, std::vector<vec4>(to.area(), vec4(0))};
  std::vector<std::size_t> columns(to.width + 1);
  for (std::size_t x = 0; x <= to.width; ++x) columns[x] = x * from.width / to.width;
  for (std::size_t y = 0; y < to.height; ++y) {
    const std::size_t top = y * from.height / to.height;
    const std::size_t bottom = (y + 1) * from.height / to.height;
    for (std::size_t x = 0; x < to.width; ++x) {
      const float weight = 1 / static_cast<float>((bottom - top) * (columns[x + 1] - columns[x]));
      vec4 sum(0);
      for (std::size_t row = top; row < bottom; ++row) {
        for (std::size_t column = columns[x]; column < columns[x + 1]; ++column) {
          sum += texels[row * from.width + column] * weight;
        }
      }
      map.texels[y * to.width + x] = sum;
    }
  }
  return map;
}

/// For a value from 0 to the largest half float. Adding the smallest normal one to a value below it
/// lines its bits up as a subnormal's.
std::uint16_t toHalf(float value) {
  constexpr float smallest = 0x1p-14F;
  const bool subnormal = value < smallest;
  const auto bits = std::bit_cast<std::uint32_t>(value + (subnormal ? smallest : 0));
  const std::uint32_t bias = (subnormal ? 113U : 112U) << 23U;
  return static_cast<std::uint16_t>((bits - bias + 0x1000U) >> 13U);
}

ScaledTexture upload(const Device& device, const Texels& texels) {
  const float factor = halfFloatScale(peakOf(texels));
  Image halves(texels.size, Format::RGBA16Float);
  const std::span<std::byte> bytes = halves.bytes();
  for (std::size_t index = 0; index < texels.size.area(); ++index) {
    const vec4 value = glm::min(texels[index] * factor, 65504.0F);
    const std::array half{toHalf(value.r), toHalf(value.g), toHalf(value.b), toHalf(1)};
    std::memcpy(&bytes[index * sizeof half], half.data(), sizeof half);
  }
  const Device::CacheScope cache(device);
  return {Texture::fromImage(device, halves, true), 1 / factor};
}

}  // namespace

void Panorama::update(const Device& device, const std::shared_ptr<const Image>& image,
                      Uses wanted) {
  if (image == source && wanted == uses) return;
  const bool isFloat = image->format() == Format::RGBA32Float;
  const Image converted = isFloat ? Image() : image->converted(Format::RGBA32Float);
  const Texels texels{image->size(), (isFloat ? *image : converted).bytes()};

  Panorama next{image, wanted, {}, {}, {}};
  if (wanted.lights) {
    RadianceMap map = reduced(texels, widestLight);
    next.sun = map.extractSun();
    next.light = upload(device, texelsOf(map));
  }
  const std::uint32_t longest = device.capabilities().maxTextureSize;
  if (wanted.seen) {
    if (wanted.lights && !next.sun && next.light.texture.size() == texels.size) {
      next.seen = next.light;
    } else if (std::max(texels.size.width, texels.size.height) > longest) {
      next.seen = upload(device, texelsOf(reduced(texels, longest)));
    } else {
      next.seen = upload(device, texels);
    }
  }
  *this = std::move(next);
}

}  // namespace weft
