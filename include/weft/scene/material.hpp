#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <weft/scene/material_layers.hpp>

namespace weft {

enum class AlphaMode : std::uint8_t { Opaque, Mask, Blend };

/// WGSL that changes a material's surface, displaces its vertices, or both. docs/materials.md
/// describes it.
struct MaterialCode {
  std::string name{};  ///< It stands in errors, and includes are found beside it.
  std::string wgsl{};
};

using MaterialParameters = std::array<vec4, 4>;

/// glTF's metallic-roughness material. Colours are linear, and each map multiplies its factor.
struct Material {
  std::string name{};
  vec4 baseColor{1};
  float metallic = 0;
  float roughness = 0.5F;
  vec3 emissive{0};  ///< Radiance; it may pass 1.
  float normalScale = 1;
  float occlusionStrength = 1;
  float ior = 1.5F;
  float specular = 1;  ///< 0 leaves a dielectric purely Lambertian.
  vec3 specularColor{1};
  AlphaMode alphaMode = AlphaMode::Opaque;
  float alphaCutoff = 0.5F;
  bool doubleSided = false;
  bool unlit = false;  ///< Shows the base colour as radiance.

  TextureMap baseColorMap{};          ///< sRGB, with alpha.
  TextureMap metallicRoughnessMap{};  ///< Roughness in green, metallic in blue.
  TextureMap normalMap{};
  TextureMap occlusionMap{};      ///< In red.
  TextureMap emissiveMap{};       ///< sRGB.
  TextureMap specularMap{};       ///< In alpha.
  TextureMap specularColorMap{};  ///< sRGB.
  TextureMap glossinessMap{};     ///< In alpha. It multiplies 1 - roughness.

  Clearcoat clearcoat{};
  Sheen sheen{};
  Transmission transmission{};
  Iridescence iridescence{};
  Anisotropy anisotropy{};
  Subsurface subsurface{};

  std::shared_ptr<const MaterialCode> code{};
  MaterialParameters parameters{};  ///< For that code.
  /// How far it may move a vertex along each axis; by default the mesh's radius. A tight limit
  /// helps culling and shadows.
  std::optional<float> maxDisplacement{};
};

/// One of a material's maps, for code that treats them all alike.
struct MapUse {
  const char* name;  ///< Of the WGSL function that samples it.
  const TextureMap& map;
  bool srgb;
};

inline constexpr std::size_t materialMapCount = 18;

std::array<MapUse, materialMapCount> mapsOf(const Material& material);

}  // namespace weft
