#include <fmt/core.h>
#include <libdeflate.h>
#include <spng.h>

#include <algorithm>
#include <functional>
#include <memory>

#include "codecs/codecs.hpp"

namespace weft::io {
namespace {

constexpr std::string_view signature = "\x89PNG\r\n\x1A\n";

void check(int status) {
  if (status != 0) failDecoding("PNG", spng_strerror(status));
}

auto openPng(Bytes file) {
  std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> png(spng_ctx_new(0), spng_ctx_free);
  check(spng_set_png_buffer(png.get(), file.data(), file.size()));
  check(spng_set_chunk_limits(png.get(), 1U << 26U, 1U << 27U));  // Metadata is compressed too.
  return png;
}

Size measure(Bytes file) {
  spng_ihdr header{};
  check(spng_get_ihdr(openPng(file).get(), &header));
  return {header.width, header.height};
}

void decode(Bytes file, Image& image) {
  check(spng_decode_image(openPng(file).get(), image.bytes().data(), image.bytes().size(),
                          SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
}

std::string bigEndian(std::size_t value) {
  return {static_cast<char>(value >> 24U), static_cast<char>(value >> 16U),
          static_cast<char>(value >> 8U), static_cast<char>(value)};
}

void appendChunk(std::string& file, std::string_view type, Bytes data) {
  file += bigEndian(data.size());
  const std::size_t start = file.size();
  file.append(type).append(data);
  file += bigEndian(libdeflate_crc32(0, &file[start], file.size() - start));
}

/// Each row as its difference from the one above: PNG's filter 2.
std::string filteredRows(const unsigned char* row, std::size_t width, std::size_t height) {
  std::string rows((width + 1) * height, '\2');
  const std::string zeros(width, '\0');
  const unsigned char* above = octets(zeros.data());
  for (std::size_t y = 0; y < height; ++y, row += width) {
    std::transform(row, row + width, above, octets(&rows[y * (width + 1) + 1]), std::minus());
    above = row;
  }
  return rows;
}

std::string sixteenBitRows(const Image& image) {
  std::string samples(image.bytes().size() / 2, '\0');
  for (std::size_t at = 0; at < samples.size(); at += 2) {
    std::uint32_t value = 0;
    std::memcpy(&value, &image.bytes()[2 * at], sizeof value);
    if (value > 0xFFFF) failEncoding("PNG", fmt::format("it holds up to 65535, not {}", value));
    samples[at] = static_cast<char>(value >> 8U);
    samples[at + 1] = static_cast<char>(value);
  }
  return filteredRows(octets(samples.data()), image.rowBytes() / 2, image.size().height);
}

/// Not through libspng, which is tied to zlib.
std::string encode(const Image& image) {
  const FormatInfo& info = infoOf(image.format());
  const bool wide = info.kind == TexelKind::Uint;
  const std::string rows =
      wide ? sixteenBitRows(image)
           : filteredRows(octets(image.bytes().data()), image.rowBytes(), image.size().height);

  const char bits = wide ? 16 : 8;
  const char colorType = info.channels == 1 ? 0 : 6;  // Grey, or RGBA.
  const std::string layout{bits, colorType, 0, 0, 0};
  std::string file(signature);
  appendChunk(file, "IHDR",
              bigEndian(image.size().width) + bigEndian(image.size().height) + layout);
  appendChunk(file, "IDAT", deflated(rows));
  appendChunk(file, "IEND", "");
  return file;
}

}  // namespace

constinit const Codec pngCodec{signature, Format::RGBA8Unorm, measure, decode, encode};

}  // namespace weft::io
