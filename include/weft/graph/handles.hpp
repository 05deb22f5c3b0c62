#pragma once

#include <cstdint>
#include <weft/core/texture_shape.hpp>

namespace weft {

/// One version of a resource in one frame's graph. Writing gives a handle to the next version.
/// A default handle names nothing.
struct Handle {
  std::uint32_t version = 0;
  std::uint32_t epoch = 0;  ///< Which frame of which graph made it.

  explicit operator bool() const { return epoch != 0; }
  bool operator==(const Handle&) const = default;
};

struct TextureHandle : Handle {
  Subresources range{};

  [[nodiscard]] TextureHandle mip(std::uint32_t first, std::uint32_t count = 1) const {
    return {*this, {first, count, range.firstLayer, range.layers}};
  }
  [[nodiscard]] TextureHandle layer(std::uint32_t first, std::uint32_t count = 1) const {
    return {*this, {range.firstMip, range.mips, first, count}};
  }

  bool operator==(const TextureHandle&) const = default;
};

struct BufferHandle : Handle {};

/// A resource with no memory, which only orders passes.
struct Token : Handle {};

}  // namespace weft
