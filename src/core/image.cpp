#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <glm/gtc/packing.hpp>
#include <glm/packing.hpp>
#include <limits>
#include <utility>
#include <weft/core/error.hpp>
#include <weft/core/image.hpp>

namespace weft {
namespace {

template <class T>
T load(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void store(std::byte* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

bool isBgra(Format format) {
  return format == Format::BGRA8Unorm || format == Format::BGRA8UnormSrgb;
}

float loadChannel(const std::byte* from, const FormatInfo& info) {
  const std::uint32_t bytes = info.bytes / info.channels;
  if (bytes == 1) return glm::unpackUnorm1x8(load<std::uint8_t>(from));
  if (bytes == 2) {
    const auto bits = load<std::uint16_t>(from);
    return info.kind == TexelKind::Float ? glm::unpackHalf1x16(bits) : glm::unpackUnorm1x16(bits);
  }
  if (info.kind == TexelKind::Uint) return static_cast<float>(load<std::uint32_t>(from));
  return load<float>(from);
}

void storeChannel(std::byte* to, const FormatInfo& info, float value) {
  const std::uint32_t bytes = info.bytes / info.channels;
  if (bytes == 1) {
    store(to, glm::packUnorm1x8(value));
  } else if (bytes == 2) {
    store(to, info.kind == TexelKind::Float ? glm::packHalf1x16(value) : glm::packUnorm1x16(value));
  } else if (info.kind == TexelKind::Uint) {
    store(to, static_cast<std::uint32_t>(std::fmin(std::fmax(double{value}, 0), ~0U)));
  } else {
    store(to, value);
  }
}

/// A half float without its sign and its lowest bits, rounded. glm's own packing of these wraps
/// around for values that are small, large or negative.
std::uint32_t packUnsignedFloat(float value, std::uint32_t droppedBits) {
  const std::uint32_t half = glm::packHalf1x16(value > 0 ? value : 0);
  const std::uint32_t largestFinite = 0x7BFF;
  return std::min(half + (1U << (droppedBits - 1)), largestFinite) >> droppedBits;
}

std::size_t byteCount(Size size, Format format) {
  const FormatInfo& info = infoOf(format);
  if (size.area() > std::uint64_t{std::numeric_limits<std::ptrdiff_t>::max()} / info.bytes) {
    throw Error(
        ErrorCode::LimitExceeded,
        fmt::format("a {}x{} {} image cannot be addressed", size.width, size.height, info.name),
        {.remedy = "make it smaller"});
  }
  return size.area() * info.bytes;
}

}  // namespace

Image::Image(Size size, Format format)
    : size_(size), format_(format), bytes_(byteCount(size, format)) {}

Image::Image(Size size, Format format, std::vector<std::byte> bytes)
    : size_(size), format_(format), bytes_(std::move(bytes)) {
  if (bytes_.size() != byteCount(size, format)) {
    throw Error(ErrorCode::InvalidArgument,
                fmt::format("a {}x{} {} image has {} bytes, not {}", size.width, size.height,
                            infoOf(format).name, byteCount(size, format), bytes_.size()));
  }
}

std::size_t Image::rowBytes() const {
  return std::size_t{size_.width} * infoOf(format_).bytes;
}

std::size_t Image::offsetOf(std::uint32_t x, std::uint32_t y) const {
  if (x >= size_.width || y >= size_.height) {
    throw Error(ErrorCode::InvalidArgument, fmt::format("pixel ({}, {}) is outside a {}x{} image",
                                                        x, y, size_.width, size_.height));
  }
  return (std::size_t{y} * size_.width + x) * infoOf(format_).bytes;
}

vec4 Image::at(std::uint32_t x, std::uint32_t y) const {
  const std::byte* texel = &bytes_[offsetOf(x, y)];
  switch (format_) {
    case Format::RGBA8Snorm:
      return glm::unpackSnorm4x8(load<std::uint32_t>(texel));
    case Format::RGB10A2Unorm:
      return glm::unpackUnorm3x10_1x2(load<std::uint32_t>(texel));
    case Format::RG11B10Ufloat: {
      // Its channels are half floats without the sign and the lowest bits.
      const auto bits = load<std::uint32_t>(texel);
      return {glm::unpackHalf1x16((bits << 4U) & 0x7FF0U),
              glm::unpackHalf1x16((bits >> 7U) & 0x7FF0U),
              glm::unpackHalf1x16((bits >> 17U) & 0x7FE0U), 1};
    }
    default:
      break;
  }
  const FormatInfo& info = infoOf(format_);
  vec4 value(0, 0, 0, 1);
  for (int channel = 0; std::cmp_less(channel, info.channels); ++channel) {
    value[channel] = loadChannel(texel, info);
    texel += info.bytes / info.channels;
  }
  if (isBgra(format_)) std::swap(value.x, value.z);
  return value;
}

void Image::set(std::uint32_t x, std::uint32_t y, vec4 value) {
  std::byte* texel = &bytes_[offsetOf(x, y)];
  if (format_ == Format::RGBA8Snorm) {
    store(texel, glm::packSnorm4x8(value));
  } else if (format_ == Format::RGB10A2Unorm) {
    store(texel, glm::packUnorm3x10_1x2(value));
  } else if (format_ == Format::RG11B10Ufloat) {
    store(texel, packUnsignedFloat(value.x, 4) | (packUnsignedFloat(value.y, 4) << 11U) |
                     (packUnsignedFloat(value.z, 5) << 22U));
  } else {
    if (isBgra(format_)) std::swap(value.x, value.z);
    const FormatInfo& info = infoOf(format_);
    for (int channel = 0; std::cmp_less(channel, info.channels); ++channel) {
      storeChannel(texel, info, value[channel]);
      texel += info.bytes / info.channels;
    }
  }
}

Image Image::converted(Format format) const {
  if (format == format_) return *this;
  Image result(size_, format);
  for (std::uint32_t y = 0; y < size_.height; ++y) {
    for (std::uint32_t x = 0; x < size_.width; ++x) result.set(x, y, at(x, y));
  }
  return result;
}

}  // namespace weft
