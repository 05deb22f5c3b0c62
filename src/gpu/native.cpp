#include "native.hpp"

#include <array>
#include <locale>

namespace weft::gpu {
namespace {

constexpr std::array formats{
    WGPUTextureFormat_R8Unorm,        WGPUTextureFormat_RG8Unorm,
    WGPUTextureFormat_RGBA8Unorm,     WGPUTextureFormat_RGBA8UnormSrgb,
    WGPUTextureFormat_RGBA8Snorm,     WGPUTextureFormat_BGRA8Unorm,
    WGPUTextureFormat_BGRA8UnormSrgb, WGPUTextureFormat_RGB10A2Unorm,
    WGPUTextureFormat_RG11B10Ufloat,  WGPUTextureFormat_R16Float,
    WGPUTextureFormat_RG16Float,      WGPUTextureFormat_RGBA16Float,
    WGPUTextureFormat_R32Float,       WGPUTextureFormat_RG32Float,
    WGPUTextureFormat_RGBA32Float,    WGPUTextureFormat_R32Uint,
    WGPUTextureFormat_RG32Uint,       WGPUTextureFormat_RGBA32Uint,
    WGPUTextureFormat_Depth16Unorm,   WGPUTextureFormat_Depth32Float,
};
static_assert(formats.size() == static_cast<std::size_t>(Format::Depth32Float) + 1);

}  // namespace

std::size_t validUtf8Length(std::string_view text) {
  static const auto& utf8 =
      std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  std::mbstate_t state{};
  const auto* start = reinterpret_cast<const char8_t*>(text.data());
  return static_cast<std::size_t>(utf8.length(state, start, start + text.size(), text.size()));
}

std::string_view fromNative(WGPUStringView text) {
  if (text.data == nullptr) return {};
  return text.length == WGPU_STRLEN ? text.data : std::string_view(text.data, text.length);
}

WGPUTextureFormat toNative(Format format) {
  return formats.at(static_cast<std::size_t>(format));
}

WGPUTextureFormat nativeFormatNamed(std::string_view name) {
  for (std::size_t index = 0; index < formats.size(); ++index) {
    if (infoOf(static_cast<Format>(index)).name == name) return formats[index];
  }
  return WGPUTextureFormat_Undefined;
}

}  // namespace weft::gpu
