#include <turbojpeg.h>

#include <memory>
#include <weft/core/text.hpp>

#include "codecs/codecs.hpp"

namespace weft::io {
namespace {

using Handle = std::unique_ptr<void, decltype(&tjDestroy)>;

constexpr int quality = 95;

/// Sound files draw warnings too, for stray bytes; only missing pixels make one an error.
void check(const Handle& jpeg, int status) {
  if (status == 0) return;
  const bool fatal = tjGetErrorCode(jpeg.get()) == TJERR_FATAL;
  const std::string reason = tjGetErrorStr2(jpeg.get());
  if (fatal || lowerCase(reason).find("premature") != std::string::npos) {
    failDecoding("JPEG", reason);
  }
}

Size measure(Bytes file) {
  const Handle jpeg(tjInitDecompress(), tjDestroy);
  int width = 0;
  int height = 0;
  int subsampling = 0;
  int colorSpace = 0;
  const int status = tjDecompressHeader3(jpeg.get(), octets(file.data()), file.size(), &width,
                                         &height, &subsampling, &colorSpace);
  // The call also fails for unusual subsampling, which decodes well.
  if (width == 0) check(jpeg, status);
  if (colorSpace == TJCS_CMYK || colorSpace == TJCS_YCCK) {
    throw Error(ErrorCode::Unsupported, "the JPEG image is in CMYK", {.remedy = "save it as RGB"});
  }
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

void decode(Bytes file, Image& image) {
  const Handle jpeg(tjInitDecompress(), tjDestroy);
  check(jpeg, tjDecompress2(jpeg.get(), octets(file.data()), file.size(),
                            octets(image.bytes().data()), static_cast<int>(image.size().width), 0,
                            static_cast<int>(image.size().height), TJPF_RGBA, TJFLAG_LIMITSCANS));
  // An error that follows a warning is reported as a warning, and leaves the last row unwritten.
  if (image.bytes().back() == std::byte{0}) failDecoding("JPEG", "it cannot be decoded to RGB");
}

std::string encode(const Image& image) {
  const Handle jpeg(tjInitCompress(), tjDestroy);
  unsigned char* file = nullptr;
  unsigned long length = 0;
  const int status = tjCompress2(
      jpeg.get(), octets(image.bytes().data()), static_cast<int>(image.size().width), 0,
      static_cast<int>(image.size().height), TJPF_RGBA, &file, &length, TJSAMP_444, quality, 0);
  const std::unique_ptr<unsigned char, decltype(&tjFree)> owner(file, tjFree);
  if (status != 0) failEncoding("JPEG", tjGetErrorStr2(jpeg.get()));
  return {file, file + length};
}

}  // namespace

constinit const Codec jpegCodec{"\xFF\xD8\xFF", Format::RGBA8Unorm, measure, decode, encode};

}  // namespace weft::io
