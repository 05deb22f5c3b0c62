#pragma once

#include <weft/core/texture_shape.hpp>

namespace weft::test {

/// All that a graph needs of a texture that it imports.
struct FakeTexture {
  std::uint64_t identity = 1;
  TextureShape dimensions{{8, 8}};
  Usage allowed = Usage::Sampled | Usage::Storage | Usage::Attachment;

  [[nodiscard]] std::uint64_t id() const { return identity; }
  [[nodiscard]] const TextureShape& shape() const { return dimensions; }
  [[nodiscard]] Usage usage() const { return allowed; }
};

}  // namespace weft::test
