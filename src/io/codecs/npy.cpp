#include <fmt/core.h>

#include "codecs/codecs.hpp"

namespace weft::io {

/// Version 1.0, with the shape (height, width), or (height, width, channels) if there are several.
std::string encodeNpy(const Image& image) {
  const FormatInfo& info = infoOf(image.format());
  if ((info.kind != TexelKind::Float && info.kind != TexelKind::Uint) ||
      info.bytes % info.channels != 0) {
    failEncoding("NumPy", fmt::format("{} is neither plain floats nor integers", info.name));
  }
  std::string header = fmt::format(
      "{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({}, {}{})}}",
      info.kind == TexelKind::Float ? 'f' : 'u', info.bytes / info.channels, image.size().height,
      image.size().width, info.channels > 1 ? fmt::format(", {}", info.channels) : "");
  // With the ten bytes before it and its newline, it fills a multiple of 64.
  constexpr char headerLength = 118;
  header.resize(headerLength - 1, ' ');
  std::string file = "\x93NUMPY" + std::string{1, 0, headerLength, 0} + header + '\n';
  const std::size_t start = file.size();
  file.resize(start + image.bytes().size());
  std::memcpy(&file[start], image.bytes().data(), image.bytes().size());
  return file;
}

}  // namespace weft::io
