#pragma once

#include <memory>
#include <optional>
#include <weft/gpu/texture.hpp>
#include <weft/pipeline/frame_resources.hpp>

namespace weft {

/// An equirectangular image on the device, in half floats with a scale of its own.
struct ScaledTexture {
  Texture texture;
  float scale = 1;  ///< From the texture's values to the image's.
};

/// An environment image, made ready to be seen and to give light.
struct Panorama {
  struct Uses {
    bool seen = false;
    bool lights = false;

    bool operator==(const Uses&) const = default;
  };

  std::shared_ptr<const Image> source;
  Uses uses;
  ScaledTexture seen;
  ScaledTexture light;  ///< No larger than prefiltering needs, and without the sun.
  std::optional<EnvironmentSun> sun;

  /// Does nothing if the image and its uses are the same as before.
  void update(const Device& device, const std::shared_ptr<const Image>& image, Uses wanted);
};

}  // namespace weft
