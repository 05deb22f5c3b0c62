#include "codecs/codecs.hpp"

#include <fmt/core.h>
#include <libdeflate.h>

#include <memory>

namespace weft::io {
namespace {

constexpr std::uint32_t maxSide = 65535;
constexpr std::uint64_t maxPixels = std::uint64_t{16384} * 16384;
// A few bytes must not claim gigabytes. Images of one colour compress less than this.
constexpr std::uint64_t freePixels = std::uint64_t{4096} * 4096;
constexpr std::uint64_t maxPixelsForEachByte = 32768;

const Codec& codecOf(Bytes file) {
  for (const Codec* codec : {&pngCodec, &jpegCodec, &webpCodec, &hdrCodec, &exrCodec}) {
    if (file.starts_with(codec->signature)) return *codec;
  }
  if (file.empty()) throw Error(ErrorCode::FileMalformed, "the image is empty");
  throw Error(ErrorCode::Unsupported, "not a PNG, JPEG, WebP, Radiance HDR or OpenEXR image");
}

Size checkedSize(const Codec& codec, Bytes file) {
  const Size size = codec.measure(file);
  if (size.empty())
    throw Error(ErrorCode::FileMalformed, "the image is truncated or has no pixels");
  if (size.width > maxSide || size.height > maxSide || size.area() > maxPixels) {
    throw Error(ErrorCode::LimitExceeded,
                fmt::format("a {}x{} image is past the limit of {} pixels, or {} on a side",
                            size.width, size.height, maxPixels, maxSide),
                {.remedy = "scale it down"});
  }
  if (size.area() > freePixels + maxPixelsForEachByte * file.size()) {
    throw Error(ErrorCode::LimitExceeded, fmt::format("{} bytes are too few for a {}x{} image",
                                                      file.size(), size.width, size.height));
  }
  return size;
}

}  // namespace

std::uint64_t decodedBytes(Bytes file) {
  const Codec& codec = codecOf(file);
  return checkedSize(codec, file).area() * infoOf(codec.format).bytes;
}

Image decodeImage(Bytes file) {
  const Codec& codec = codecOf(file);
  Image image(checkedSize(codec, file), codec.format);
  codec.decode(file, image);
  return image;
}

std::string deflated(Bytes bytes) {
  thread_local const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)>
      compressor(libdeflate_alloc_compressor(1), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string packed(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), '\0');
  packed.resize(libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(),
                                         packed.data(), packed.size()));
  return packed;
}

void failDecoding(std::string_view kind, std::string_view reason) {
  throw Error(ErrorCode::FileMalformed,
              fmt::format("the {} image is damaged or truncated ({})", kind, reason));
}

void failEncoding(std::string_view kind, std::string_view reason) {
  throw Error(ErrorCode::Unsupported, fmt::format("cannot encode it as {} ({})", kind, reason),
              {.remedy = "choose another kind of file"});
}

}  // namespace weft::io
