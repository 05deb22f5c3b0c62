#pragma once

#include <array>
#include <optional>
#include <vector>
#include <weft/gpu/commands.hpp>
#include <weft/scene/material.hpp>

#include "material_images.hpp"

namespace weft::draw {

/// A material's numbers, as in weft/material_table.wgsl.
struct MaterialRecord {
  struct MapTransform {
    vec4 matrix;  ///< 2x2, by columns.
    vec2 offset;
    std::uint32_t layer;
    float unused;
  };

  vec4 baseColor;
  vec3 emissive;
  float alphaCutoff;
  vec3 dielectricReflectance;
  float specular;
  float metallic;
  float roughness;
  float normalScale;
  float occlusionStrength;
  vec4 normalTurn;
  vec4 clearcoatNormalTurn;
  float clearcoat;
  float clearcoatRoughness;
  float clearcoatNormalScale;
  float transmission;
  vec3 sheenColor;
  float sheenRoughness;
  vec3 absorption;
  float thickness;
  float ior;
  float dispersion;
  float iridescence;
  float filmIor;
  vec2 filmThickness;
  vec2 anisotropyDirection;
  vec4 subsurface;
  float anisotropy;
  vec3 unused;
  MaterialParameters parameters;
  std::array<MapTransform, materialMapCount> maps;

  static MaterialRecord of(const Material& material, const MaterialImages& images);
};

/// All of a material but its numbers: the shader code and the bindings that it needs. Materials
/// with equal keys are shaded together.
struct MaterialVariant {
  Defines defines;
  std::vector<Texture> textures;  ///< For `materialTexture0` and on.
  std::vector<Sampler> samplers;  ///< For `materialSampler0` and on.
  Shader code;                    ///< The material's own, if it has any.
  bool displaces = false;
  bool changesSurface = false;
  bool transmits = false;
  bool isBasic = false;  ///< It is opaque and lit, with no layer or code. It may have maps.
  std::optional<std::uint32_t> tangentUvSet;  ///< If it needs tangents.
  std::uint64_t key = 0;

  /// A map that the material lacks costs its shader nothing.
  static MaterialVariant of(const Material& material, const MaterialImages& images);

  void bind(Commands& commands) const;

  /// The shader with this variant's defines and code.
  [[nodiscard]] Shader specialize(const Shader& shader) const;

  /// Each shader that has been joined to `code`, which is too slow to do for every draw.
  mutable std::vector<std::pair<Shader, Shader>> joined;
};

}  // namespace weft::draw
