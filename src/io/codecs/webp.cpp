#include <webp/decode.h>
#include <webp/encode.h>

#include <memory>

#include "codecs/codecs.hpp"

namespace weft::io {
namespace {

constexpr float quality = 95;

Size measure(Bytes file) {
  int width = 0;
  int height = 0;
  if (WebPGetInfo(octets(file.data()), file.size(), &width, &height) == 0) {
    failDecoding("WebP", "invalid header");
  }
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

void decode(Bytes file, Image& image) {
  if (WebPDecodeRGBAInto(octets(file.data()), file.size(), octets(image.bytes().data()),
                         image.bytes().size(), static_cast<int>(image.rowBytes())) == nullptr) {
    failDecoding("WebP", "invalid or animated pixel data");
  }
}

std::string encode(const Image& image) {
  unsigned char* file = nullptr;
  const std::size_t length = WebPEncodeRGBA(
      octets(image.bytes().data()), static_cast<int>(image.size().width),
      static_cast<int>(image.size().height), static_cast<int>(image.rowBytes()), quality, &file);
  const std::unique_ptr<unsigned char, decltype(&WebPFree)> owner(file, WebPFree);
  if (length == 0) failEncoding("WebP", "it holds at most 16383 pixels on a side");
  return {file, file + length};
}

}  // namespace

constinit const Codec webpCodec{"RIFF", Format::RGBA8Unorm, measure, decode, encode};

}  // namespace weft::io
