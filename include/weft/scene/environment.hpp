#pragma once

#include <memory>
#include <weft/core/image.hpp>
#include <weft/core/math.hpp>

namespace weft {

/// Light from infinitely far away. A default one is black.
///
/// Images are equirectangular and linear: u = 0.5 + atan2(z, x) / 2π, with +Y at the top.
struct Environment {
  vec3 radiance{0};  ///< Uniform, or the factor on the images.
  std::shared_ptr<const Image> image{};
  std::shared_ptr<const Image> backdrop{};  ///< Seen behind the scene in place of the light.

  static Environment uniform(vec3 radiance) { return {.radiance = radiance}; }
  static Environment fromImage(Image image);
  /// Soft boxes in a neutral room, bright enough to show colours as authored at exposure 0.
  static Environment studio();
};

}  // namespace weft
