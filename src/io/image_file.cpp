#include <fmt/core.h>

#include <array>
#include <utility>
#include <weft/core/color.hpp>
#include <weft/core/file.hpp>
#include <weft/core/text.hpp>
#include <weft/io/image_file.hpp>
#include <weft/io/output_file.hpp>

#include "codecs/codecs.hpp"

namespace weft {
namespace {

const io::Codec& codecFor(const std::string& path) {
  const std::string name = lowerCase(path);
  if (name.ends_with(".png")) return io::pngCodec;
  if (name.ends_with(".jpg") || name.ends_with(".jpeg")) return io::jpegCodec;
  if (name.ends_with(".webp")) return io::webpCodec;
  if (name.ends_with(".exr")) return io::exrCodec;
  throw Error(ErrorCode::Unsupported, "unknown kind of image file",
              {.file = path, .remedy = "end the name in .png, .jpg, .jpeg, .webp or .exr"});
}

[[noreturn]] void refuseFormat(const Image& image, const char* remedy) {
  throw Error(ErrorCode::InvalidArgument,
              fmt::format("this kind of file cannot hold {} pixels", infoOf(image.format()).name),
              {.remedy = remedy});
}

Image swappedRedAndBlue(const Image& image) {
  std::vector<std::byte> bytes(image.bytes().begin(), image.bytes().end());
  for (std::size_t at = 0; at < bytes.size(); at += 4) std::swap(bytes[at], bytes[at + 2]);
  return {image.size(), Format::RGBA8Unorm, std::move(bytes)};
}

std::string encodeIntegers(const io::Codec& codec, const Image& image) {
  switch (image.format()) {
    case Format::RGBA8Unorm:
    case Format::RGBA8UnormSrgb:
      return codec.encode(image);
    case Format::BGRA8Unorm:
    case Format::BGRA8UnormSrgb:
      return codec.encode(swappedRedAndBlue(image));
    case Format::R32Uint:
    case Format::RGBA32Uint:
      if (&codec == &io::pngCodec) return codec.encode(image);
      [[fallthrough]];
    default:
      refuseFormat(image, "save it as .exr, or render to rgba8unorm");
  }
}

std::string encodeExr(const Image& image) {
  if (image.format() == Format::RG11B10Ufloat) {
    return io::exrCodec.encode(image.converted(Format::RGBA16Float));
  }
  const TexelKind kind = infoOf(image.format()).kind;
  if (kind != TexelKind::Float && kind != TexelKind::Uint &&
      image.format() != Format::Depth32Float) {
    refuseFormat(image, "save it as .png, or render to rgba16float");
  }
  return io::exrCodec.encode(image);
}

std::string encode(const Image& image, const std::string& path) {
  if (lowerCase(path).ends_with(".npy")) return io::encodeNpy(image);
  const io::Codec& codec = codecFor(path);
  return &codec == &io::exrCodec ? encodeExr(image) : encodeIntegers(codec, image);
}

Image decodedFromSrgb(const Image& encoded) {
  std::array<float, 256> linear{};
  for (std::size_t code = 0; code < linear.size(); ++code) {
    linear.at(code) = srgbToLinear(static_cast<float>(code) / 255);
  }
  Image image(encoded.size(), Format::RGBA32Float);
  for (std::size_t at = 0; at < encoded.bytes().size(); ++at) {
    const float value =
        at % 4 == 3 ? 1 : linear.at(std::to_integer<std::size_t>(encoded.bytes()[at]));
    std::memcpy(&image.bytes()[at * sizeof value], &value, sizeof value);
  }
  return image;
}

}  // namespace

Image loadImage(const std::string& path) {
  return io::namingFile(path, [&] { return io::decodeImage(readFile(path)); });
}

Environment loadEnvironment(const std::string& path) {
  return io::namingFile(path, [&] {
    Image image = loadImage(path);
    if (image.format() == Format::RGBA8Unorm) image = decodedFromSrgb(image);
    return Environment::fromImage(std::move(image));
  });
}

void saveImage(const Image& image, const std::string& path) {
  io::namingFile(path, [&] {
    if (image.size().empty()) throw Error(ErrorCode::InvalidArgument, "the image has no pixels");
    writeFile(path, encode(image, path));
  });
}

Format imageFormatFor(const std::string& path) {
  return &codecFor(path) == &io::exrCodec ? Format::RGBA16Float : Format::RGBA8Unorm;
}

}  // namespace weft
