#include <algorithm>
#include <memory>

#include "codecs/codecs.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#include <stb_image.h>

namespace weft::io {
namespace {

/// Feeds stb_image, which does not notice a file's end, and may loop for ever on the zeros that it
/// imagines there. Line feeds end every one of its loops.
struct Source {
  Bytes rest;
  bool overrun = false;

  static int read(void* self, char* buffer, int wanted) {
    Source& source = *static_cast<Source*>(self);
    const auto count = static_cast<int>(source.rest.copy(buffer, static_cast<std::size_t>(wanted)));
    source.rest.remove_prefix(static_cast<std::size_t>(count));
    // A long request only fills a buffer, whereas a short one completes a pixel.
    const int needed = wanted <= 4 ? wanted : 1;
    if (count >= needed) return count;
    source.overrun = true;
    std::fill_n(buffer, wanted, '\n');
    return wanted;
  }
  static int atEnd(void* self) { return static_cast<Source*>(self)->overrun ? 1 : 0; }
};

constexpr stbi_io_callbacks callbacks{Source::read, nullptr, Source::atEnd};

Size measure(Bytes file) {
  Source source{file};
  int width = 0;
  int height = 0;
  if (stbi_info_from_callbacks(&callbacks, &source, &width, &height, nullptr) == 0) {
    failDecoding("Radiance", "expected an RGBE header with rows from the top");
  }
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

void decode(Bytes file, Image& image) {
  Source source{file};
  int width = 0;
  int height = 0;
  const std::unique_ptr<float, decltype(&stbi_image_free)> pixels(
      stbi_loadf_from_callbacks(&callbacks, &source, &width, &height, nullptr, 4), stbi_image_free);
  if (source.overrun) failDecoding("Radiance", "it ends early");
  if (!pixels) failDecoding("Radiance", stbi_failure_reason());
  std::memcpy(image.bytes().data(), pixels.get(), image.bytes().size());
}

}  // namespace

constinit const Codec hdrCodec{"#?", Format::RGBA32Float, measure, decode, nullptr};

}  // namespace weft::io
