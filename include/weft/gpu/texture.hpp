#pragma once

#include <memory>
#include <string_view>
#include <weft/core/image.hpp>
#include <weft/core/texture_shape.hpp>
#include <weft/gpu/device.hpp>

namespace weft {

namespace gpu {
struct TextureState;
}

/// A texture on a device. Copies share it. A default one is empty, and using it throws.
class Texture {
 public:
  Texture() = default;
  /// Starts as zero. Throws LimitExceeded or Unsupported if the device cannot make it.
  Texture(const Device& device, const TextureShape& shape, Usage usage,
          std::string_view label = {});

  /// A texture that can be rendered to, sampled, written and read back.
  static Texture renderTarget(const Device& device, Size size, Format format = Format::RGBA8Unorm);
  /// A texture to sample. With `mips`, the chain is filtered on the device. Colours
  /// that are larger than the device allows are scaled down, with a warning.
  static Texture fromImage(const Device& device, const Image& image, bool mips = false);
  /// The same with the image's bytes taken as another format, such as its sRGB twin.
  static Texture fromImage(const Device& device, const Image& image, Format format, bool mips);

  explicit operator bool() const { return state_ != nullptr; }
  [[nodiscard]] const Device& device() const;
  [[nodiscard]] const TextureShape& shape() const;
  [[nodiscard]] Size size() const { return shape().size; }
  [[nodiscard]] Format format() const { return shape().format; }
  [[nodiscard]] Usage usage() const;
  /// Unique among the process's textures and buffers.
  [[nodiscard]] std::uint64_t id() const;

  /// Replaces one mip, with all its layers or slices, before the next submitted work.
  void write(std::span<const std::byte> texels, std::uint32_t mip = 0) const;
  /// Replaces the first mip, and filters the others from it.
  void update(const Image& image) const;
  /// Waits for the GPU. Encoder::read does not.
  [[nodiscard]] Image read(std::uint32_t mip = 0, std::uint32_t layer = 0) const;

  /// For Scene::addImage, so that a material shows what is drawn here.
  [[nodiscard]] std::shared_ptr<const DeviceImage> asImage() const;
  static Texture behind(const std::shared_ptr<const DeviceImage>& image);

  bool operator==(const Texture&) const = default;

  /// For the gpu layer's own use.
  explicit Texture(std::shared_ptr<const gpu::TextureState> state) : state_(std::move(state)) {}
  [[nodiscard]] const gpu::TextureState& state() const;

 private:
  std::shared_ptr<const gpu::TextureState> state_;
};

}  // namespace weft
