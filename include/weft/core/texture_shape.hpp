#pragma once

#include <cstdint>
#include <weft/core/format.hpp>
#include <weft/core/size.hpp>

namespace weft {

/// What a texture or buffer may be used for. Combine with `|`.
enum class Usage : std::uint16_t {
  None = 0,
  Sampled = 1,
  Storage = 2,
  Attachment = 4,
  CopySource = 8,
  CopyTarget = 16,
  Uniform = 32,
  Vertex = 64,
  Index = 128,
  Indirect = 256,
};

constexpr Usage operator|(Usage a, Usage b) {
  return static_cast<Usage>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

constexpr bool includes(Usage all, Usage wanted) {
  return (all | wanted) == all;
}

/// The dimensions and format of a texture. Six square layers can be sampled as a cube.
struct TextureShape {
  Size size{};
  Format format = Format::RGBA8Unorm;
  std::uint32_t mips = 1;
  std::uint32_t layers = 1;
  std::uint32_t depth = 0;  ///< Above 0 for a 3D texture, which has one layer.

  /// Of the texels alone; a driver may add padding.
  [[nodiscard]] std::uint64_t bytes() const;
  /// Throws InvalidArgument if no device could make it.
  void validate() const;

  bool operator==(const TextureShape&) const = default;
};

/// Some of a texture's mips and layers; by default all.
struct Subresources {
  static constexpr std::uint32_t rest = ~0U;

  std::uint32_t firstMip = 0;
  std::uint32_t mips = rest;
  std::uint32_t firstLayer = 0;
  std::uint32_t layers = rest;

  /// With real counts in place of `rest`. Throws InvalidArgument if it leaves the texture.
  [[nodiscard]] Subresources within(const TextureShape& shape) const;
  /// Both must have real counts.
  [[nodiscard]] bool overlaps(const Subresources& other) const {
    return firstMip < other.firstMip + other.mips && other.firstMip < firstMip + mips &&
           firstLayer < other.firstLayer + other.layers && other.firstLayer < firstLayer + layers;
  }

  bool operator==(const Subresources&) const = default;
};

}  // namespace weft
