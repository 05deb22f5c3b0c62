#pragma once

#include <cstddef>
#include <span>
#include <vector>
#include <weft/core/format.hpp>
#include <weft/core/math.hpp>
#include <weft/core/size.hpp>

namespace weft {

/// Pixels in memory: rows from the top, with no padding.
class Image {
 public:
  Image() = default;
  /// All zero.
  Image(Size size, Format format);
  /// Throws unless `bytes` has exactly the image's length.
  Image(Size size, Format format, std::vector<std::byte> bytes);

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] Format format() const { return format_; }
  [[nodiscard]] std::size_t rowBytes() const;
  [[nodiscard]] std::span<const std::byte> bytes() const { return bytes_; }
  [[nodiscard]] std::span<std::byte> bytes() { return bytes_; }

  /// The stored values in RGBA order, with 8-bit channels as 0 to 1 and no transfer function
  /// applied. Channels that the format lacks read as (0, 0, 0, 1).
  [[nodiscard]] vec4 at(std::uint32_t x, std::uint32_t y) const;
  void set(std::uint32_t x, std::uint32_t y, vec4 value);

  /// The same values in another format.
  [[nodiscard]] Image converted(Format format) const;

  bool operator==(const Image&) const = default;

 private:
  [[nodiscard]] std::size_t offsetOf(std::uint32_t x, std::uint32_t y) const;

  Size size_;
  Format format_ = Format::RGBA8Unorm;
  std::vector<std::byte> bytes_;
};

/// Pixels that live on a device, as the layers that know no device refer to them.
/// See Texture::asImage().
class DeviceImage {
 protected:
  DeviceImage() = default;
};

}  // namespace weft
