#pragma once

#include <cstdint>
#include <weft/core/math.hpp>
#include <weft/core/sampler.hpp>
#include <weft/scene/ids.hpp>

// The optional parts of a Material, as glTF's KHR_materials extensions define them. Each is off by
// default, and then costs nothing.
namespace weft {

/// A material's use of an image. Without an image, the map reads as 1.
struct TextureMap {
  ImageId image{};
  Sampler sampler{};
  std::uint32_t uvSet = 0;
  // As in KHR_texture_transform: UVs are scaled, then rotated, then offset.
  vec2 offset{0};
  float rotation = 0;
  vec2 scale{1};

  explicit operator bool() const { return static_cast<bool>(image); }
};

struct Clearcoat {
  float factor = 0;
  float roughness = 0;
  float normalScale = 1;
  TextureMap map{};           ///< In red.
  TextureMap roughnessMap{};  ///< In green.
  TextureMap normalMap{};
};

struct Sheen {
  vec3 color{0};
  float roughness = 0;
  TextureMap colorMap{};      ///< sRGB.
  TextureMap roughnessMap{};  ///< In alpha.
};

struct Transmission {
  float factor = 0;
  /// In the mesh's units. At 0 the surface is a thin wall, which neither bends nor absorbs light.
  float thickness = 0;
  vec3 attenuationColor{1};       ///< What white light turns into over...
  float attenuationDistance = 0;  ///< ...this many metres; 0 for no absorption.
  float dispersion = 0;           ///< 20 over the Abbe number.
  TextureMap map{};               ///< In red.
  TextureMap thicknessMap{};      ///< In green.
};

struct Iridescence {
  float factor = 0;
  float ior = 1.3F;
  vec2 thickness{100, 400};   ///< Of the film, in nanometres, where the map is 0 and 1.
  TextureMap map{};           ///< In red.
  TextureMap thicknessMap{};  ///< In green.
};

struct Anisotropy {
  float strength = 0;
  float rotation = 0;  ///< Radians, counter-clockwise from the tangent.
  TextureMap map{};    ///< A direction in red and green, and strength in blue.
};

/// Diffuse light that spreads under the surface, as in skin or wax. It is Weft's own.
struct Subsurface {
  float factor = 0;                     ///< The share of diffuse light that spreads.
  vec3 radius{0.01F, 0.004F, 0.0025F};  ///< How far each colour travels on average, in metres.
};

}  // namespace weft
