#pragma once

#include <memory>
#include <optional>
#include <weft/core/image.hpp>
#include <weft/core/math.hpp>

namespace weft {

/// The Earth's air and its sun. The default is a clear afternoon that suits exposure 0.
///
/// If the scene has directional lights, the strongest is the sun, in place of the one given here.
struct Atmosphere {
  vec3 toSun{-0.55F, 0.57F, 0.61F};  ///< At any length.
  float illuminance = 5;             ///< Lux above the air. The real sun gives about 128,000.
  float sunAngularRadius = 0.00465F;
  // Amounts, where 1 is a clear day's.
  float air = 1;    ///< Makes the sky blue and a low sun red.
  float haze = 1;   ///< Whitens the horizon and the sky around the sun.
  float ozone = 1;  ///< Keeps twilight blue.
  vec3 groundAlbedo{0.22F, 0.22F, 0.21F};
  float altitude = 300;  ///< Of the scene's y = 0, in metres above the ground.

  /// Throws InvalidArgument for a member that is out of range.
  void check() const;
};

/// Light from infinitely far away. A default one is black.
///
/// Images are equirectangular and linear: u = 0.5 + atan2(z, x) / 2π, with +Y at the top.
struct Environment {
  vec3 radiance{0};  ///< Uniform, or the factor on the images and on the atmosphere's illuminance.
  std::shared_ptr<const Image> image{};
  std::shared_ptr<const Image> backdrop{};  ///< Seen behind the scene in place of the light.
  std::optional<Atmosphere> atmosphere{};   ///< Takes the place of `image`.

  static Environment uniform(vec3 radiance) { return {.radiance = radiance}; }
  static Environment fromImage(Image image);
  /// Soft boxes in a neutral room, bright enough to show colours as authored at exposure 0.
  static Environment studio();
  /// The illuminance moves to `radiance`, which sets the range of colour targets, and leaves 1.
  static Environment sky(Atmosphere atmosphere = {});
};

}  // namespace weft
