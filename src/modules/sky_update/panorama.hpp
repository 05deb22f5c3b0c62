#pragma once

#include <memory>
#include <weft/gpu/texture.hpp>

namespace weft {

/// An environment image on the device, in half floats with a scale of its own.
struct Panorama {
  std::shared_ptr<const Image> source;
  Texture texture;
  float scale = 1;  ///< From the texture's values to the image's.

  /// Uploads `image`, unless it is the one that is already there.
  void update(const Device& device, const std::shared_ptr<const Image>& image);
};

}  // namespace weft
