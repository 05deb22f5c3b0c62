#pragma once

#include <cstdint>
#include <string_view>

namespace weft {

/// Texel formats, named as in WebGPU.
enum class Format : std::uint8_t {
  R8Unorm,
  RG8Unorm,
  RGBA8Unorm,
  RGBA8UnormSrgb,
  RGBA8Snorm,
  BGRA8Unorm,
  BGRA8UnormSrgb,
  RGB10A2Unorm,
  RG11B10Ufloat,
  R16Float,
  RG16Float,
  RGBA16Float,
  R32Float,
  RG32Float,
  RGBA32Float,
  R32Uint,
  RG32Uint,
  RGBA32Uint,
  Depth16Unorm,
  Depth32Float,
};

enum class TexelKind : std::uint8_t { Normalized, Srgb, Float, Uint, Depth };

struct FormatInfo {
  std::string_view name;  ///< As WebGPU and WGSL spell it.
  std::uint32_t bytes;
  std::uint32_t channels;
  TexelKind kind;
};

const FormatInfo& infoOf(Format format);

}  // namespace weft
