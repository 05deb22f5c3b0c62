#pragma once

#include <string>
#include <string_view>
#include <weft/core/image.hpp>

#include "input.hpp"

namespace weft::io {

/// One kind of image file. Measuring comes first, so that limits hold before memory is taken.
struct Codec {
  std::string_view signature;  ///< How its files begin.
  Format format;               ///< What `decode` fills.
  Size (*measure)(Bytes file);
  void (*decode)(Bytes file, Image& image);
  /// An 8-bit codec is given RGBA order. PNG also takes integers, which it stores in 16 bits.
  std::string (*encode)(const Image& image);
};

extern const Codec pngCodec;
extern const Codec jpegCodec;
extern const Codec webpCodec;
extern const Codec hdrCodec;
extern const Codec exrCodec;

/// A zlib stream, made quickly: compression is most of a batch render's time.
std::string deflated(Bytes bytes);

/// NumPy's array file, which is only written.
std::string encodeNpy(const Image& image);

/// The memory that decodeImage() would take. Throws for an unknown kind or too large an image.
std::uint64_t decodedBytes(Bytes file);
Image decodeImage(Bytes file);

[[noreturn]] void failDecoding(std::string_view kind, std::string_view reason);
[[noreturn]] void failEncoding(std::string_view kind, std::string_view reason);

/// Bytes as the C libraries take them.
inline const unsigned char* octets(const void* bytes) {
  return static_cast<const unsigned char*>(bytes);
}
inline unsigned char* octets(void* bytes) {
  return static_cast<unsigned char*>(bytes);
}

}  // namespace weft::io
