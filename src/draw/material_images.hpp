#pragma once

#include <map>
#include <span>
#include <utility>
#include <vector>
#include <weft/gpu/texture.hpp>
#include <weft/scene/scene.hpp>

namespace weft::draw {

/// An image, and whether it is decoded from sRGB.
using ImageUse = std::pair<std::uint32_t, bool>;

struct ImagePlace {
  Texture texture{};
  std::uint32_t layer = 0;
};

/// The textures behind the materials' maps. Small images of one size that arrive together become
/// layers of one texture, so that their materials bind the same things and are shaded together.
class MaterialImages {
 public:
  explicit MaterialImages(Device device) : device_(std::move(device)) {}

  /// Uploads those that it lacks.
  void add(const Scene& scene, std::span<const ImageUse> uses);
  /// Follows a change to the image. True if that moved it to another texture.
  bool update(const Scene& scene, std::uint32_t image);

  /// Throws InvalidArgument unless it was added.
  [[nodiscard]] const ImagePlace& placeOf(ImageUse use) const;
  /// Those that something else draws.
  [[nodiscard]] std::span<const Texture> liveTextures() const { return liveTextures_; }

 private:
  void uploadAlone(const ImageSource& source, bool srgb, ImagePlace& place);
  void uploadTogether(const Scene& scene, std::span<const ImageUse> uses);

  Device device_;
  std::map<ImageUse, ImagePlace> places_;
  std::vector<Texture> liveTextures_;
};

}  // namespace weft::draw
