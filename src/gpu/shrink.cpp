#include "shrink.hpp"

#include <algorithm>
#include <array>
#include <weft/core/color.hpp>

namespace weft::gpu {
namespace {

std::uint32_t dividedToFit(std::uint32_t side, std::uint32_t limit) {
  const std::uint32_t divisor = (side - 1) / limit + 1;
  return (side - 1) / divisor + 1;
}

/// Where texel `index` of `to` begins, along a side of `from`.
std::uint32_t startOf(std::uint64_t index, std::uint32_t from, std::uint32_t to) {
  return static_cast<std::uint32_t>(index * from / to);
}

vec4 decodedFromSrgb(vec4 texel) {
  static const auto table = [] {
    std::array<float, 256> linear{};
    for (std::size_t code = 0; code < linear.size(); ++code) {
      linear.at(code) = srgbToLinear(static_cast<float>(code) / 255);
    }
    return linear;
  }();
  const uvec3 codes(vec3(texel) * 255.0F + 0.5F);
  return {table.at(codes.r), table.at(codes.g), table.at(codes.b), texel.a};
}

}  // namespace

bool canShrink(Format format) {
  return infoOf(format).kind != TexelKind::Uint && infoOf(format).kind != TexelKind::Depth;
}

Image shrunk(const Image& image, std::uint32_t limit, Format sampledAs) {
  const bool srgb = sampledAs == Format::RGBA8UnormSrgb || sampledAs == Format::BGRA8UnormSrgb;
  const Size from = image.size();
  const Size to{dividedToFit(from.width, limit), dividedToFit(from.height, limit)};
  const auto meanOf = [&](uvec2 first, uvec2 end) {
    vec4 sum(0);
    for (std::uint32_t y = first.y; y < end.y; ++y) {
      for (std::uint32_t x = first.x; x < end.x; ++x) {
        sum += srgb ? decodedFromSrgb(image.at(x, y)) : image.at(x, y);
      }
    }
    const vec4 mean = sum / static_cast<float>((end.x - first.x) * (end.y - first.y));
    return srgb ? vec4(linearToSrgb(mean.r), linearToSrgb(mean.g), linearToSrgb(mean.b), mean.a)
                : mean;
  };
  const auto corner = [&](std::uint32_t x, std::uint32_t y) {
    return uvec2(startOf(x, from.width, to.width), startOf(y, from.height, to.height));
  };
  Image result(to, image.format());
  for (std::uint32_t y = 0; y < to.height; ++y) {
    for (std::uint32_t x = 0; x < to.width; ++x) {
      result.set(x, y, meanOf(corner(x, y), corner(x + 1, y + 1)));
    }
  }
  return result;
}

}  // namespace weft::gpu
