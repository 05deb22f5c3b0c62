#include "material_variant.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <weft/core/error.hpp>
#include <weft/core/name.hpp>
#include <weft/gpu/reflection.hpp>

namespace weft::draw {
namespace {

template <class T>
std::size_t slotOf(std::vector<T>& slots, const T& value) {
  const auto slot = static_cast<std::size_t>(std::ranges::find(slots, value) - slots.begin());
  if (slot == slots.size()) slots.push_back(value);
  return slot;
}

bool isTransformed(const TextureMap& map) {
  return map.offset != vec2(0) || map.rotation != 0 || map.scale != vec2(1);
}

/// The map's rotation and scale, by columns.
vec4 matrixOf(const TextureMap& map, vec2 scale) {
  const float cosine = std::cos(map.rotation);
  const float sine = std::sin(map.rotation);
  return {vec2(cosine, -sine) * scale.x, vec2(sine, cosine) * scale.y};
}

/// "prefix0" and on, one for each map that a material can have.
std::vector<std::string> slotNames(std::string_view prefix) {
  std::vector<std::string> names(materialMapCount);
  for (std::size_t slot = 0; slot < names.size(); ++slot)
    names[slot] = fmt::format("{}{}", prefix, slot);
  return names;
}

/// The body of the WGSL function that samples a map. Each image has a slot, even where two share a
/// texture, so that the code does not depend on their sizes.
std::string samplingCode(const MapUse& use, std::size_t index, std::string_view sample,
                         std::vector<ImageUse>& slots, MaterialVariant& variant) {
  const TextureMap& map = use.map;
  if (!map) return "return vec4f(1.0);";
  variant.defines = variant.defines.with(map.uvSet == 0 ? "UV0" : "UV1");
  std::string uv = fmt::format("f.uv{}", map.uvSet);
  if (isTransformed(map)) uv = fmt::format("transformUv({}, transform)", uv);
  return fmt::format(
      "if (isGuestPixel) {{ return vec4f(1.0); }} "
      "let transform = mapTransform(f, {}u); "
      "return {}(materialTexture{}, materialSampler{}, transform.layer, {});",
      index, sample, slotOf(slots, {map.image.index, use.srgb}),
      slotOf(variant.samplers, map.sampler), uv);
}

void addMaps(const Material& material, const MaterialImages& images, MaterialVariant& variant) {
  std::string code;
  std::vector<ImageUse> slots;
  std::size_t index = 0;
  for (const MapUse& use : mapsOf(material)) {
    const std::string_view sample = use.map.sampler.isTrilinear() ? "sampleTrilinear" : "sampleMap";
    code += fmt::format("fn {}(f: Fragment) -> vec4f {{ {} }} ", use.name,
                        samplingCode(use, index++, sample, slots, variant));
  }
  if (material.alphaMode == AlphaMode::Mask) {
    // The base colour again, for isCovered.
    code += fmt::format("fn maskMap(f: Fragment) -> vec4f {{ {} }} ",
                        samplingCode(mapsOf(material).front(), 0, "sampleInQuad", slots, variant));
  }
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    code += fmt::format("@group(3) var materialTexture{}: texture_2d_array<f32>; ", slot);
    variant.textures.push_back(images.placeOf(slots[slot]).texture);
    variant.key = hashMix(variant.key, variant.textures.back().id());
  }
  for (std::size_t slot = 0; slot < variant.samplers.size(); ++slot) {
    code += fmt::format("@group(3) var materialSampler{}: sampler; ", slot);
    variant.key = hashMix(variant.key, std::bit_cast<std::uint64_t>(variant.samplers[slot]));
  }
  variant.defines = variant.defines.with("MATERIAL_MAPS", std::move(code));
}

std::optional<std::uint32_t> tangentUvSetOf(const Material& material) {
  if (material.normalMap) return material.normalMap.uvSet;
  if (material.clearcoat.normalMap) return material.clearcoat.normalMap.uvSet;
  return material.anisotropy.strength > 0 ? std::optional(material.anisotropy.map.uvSet)
                                          : std::nullopt;
}

void addCode(const MaterialCode& code, MaterialVariant& variant) {
  const std::string name = code.name.empty() ? "material.wgsl" : code.name;
  variant.code = Shader::fromText(code.wgsl, name);
  const std::vector<std::string> names = reflect(variant.code.define(variant.defines)).names;
  variant.changesSurface = std::ranges::count(names, "customSurface") != 0;
  variant.displaces = std::ranges::count(names, "displace") != 0;
  if (!variant.changesSurface && !variant.displaces) {
    throw Error(ErrorCode::ShaderInvalid,
                "a material's code defines neither customSurface nor displace", {.file = name});
  }
  if (variant.changesSurface) variant.defines = variant.defines.with("CUSTOM_SURFACE").with("UV0");
  variant.key = hashMix(variant.key, sourceHashOf(variant.code));
}

}  // namespace

MaterialRecord MaterialRecord::of(const Material& material, const MaterialImages& images) {
  const float ratio = (material.ior - 1) / (material.ior + 1);
  const Transmission& glass = material.transmission;
  const vec3 opticalDepth = -glm::log(glm::clamp(glass.attenuationColor, 1e-30F, 1.0F));
  MaterialRecord record{
      .baseColor = material.baseColor,
      .emissive = material.emissive,
      .alphaCutoff = material.alphaCutoff,
      .dielectricReflectance = ratio * ratio * material.specularColor,
      .specular = material.specular,
      .metallic = material.metallic,
      .roughness = material.roughness,
      .normalScale = material.normalScale,
      .occlusionStrength = material.occlusionStrength,
      .normalTurn = matrixOf(material.normalMap, glm::sign(material.normalMap.scale)),
      .clearcoatNormalTurn =
          matrixOf(material.clearcoat.normalMap, glm::sign(material.clearcoat.normalMap.scale)),
      .clearcoat = material.clearcoat.factor,
      .clearcoatRoughness = material.clearcoat.roughness,
      .clearcoatNormalScale = material.clearcoat.normalScale,
      .transmission = glass.factor,
      .sheenColor = material.sheen.color,
      .sheenRoughness = material.sheen.roughness,
      .absorption =
          glass.attenuationDistance > 0 ? opticalDepth / glass.attenuationDistance : vec3(0),
      .thickness = std::max(glass.thickness, 0.0F),
      .ior = material.ior,
      .dispersion = glass.dispersion,
      .iridescence = material.iridescence.factor,
      .filmIor = material.iridescence.ior,
      .filmThickness = material.iridescence.thickness,
      .anisotropyDirection = {std::cos(material.anisotropy.rotation),
                              std::sin(material.anisotropy.rotation)},
      .subsurface = {material.subsurface.radius, material.subsurface.factor},
      .anisotropy = material.anisotropy.strength,
      .parameters = material.parameters};
  std::ranges::transform(mapsOf(material), record.maps.begin(), [&](const MapUse& use) {
    const std::uint32_t layer = use.map ? images.placeOf({use.map.image.index, use.srgb}).layer : 0;
    return MapTransform{matrixOf(use.map, use.map.scale), use.map.offset, layer, 0};
  });
  return record;
}

MaterialVariant MaterialVariant::of(const Material& material, const MaterialImages& images) {
  MaterialVariant variant;
  variant.transmits = material.transmission.factor > 0 && !material.unlit;
  variant.tangentUvSet = tangentUvSetOf(material);
  variant.defines =
      Defines()
          .withIf(material.unlit, "UNLIT")
          .withIf(material.alphaMode == AlphaMode::Mask, "ALPHA_MASK")
          .withIf(material.alphaMode == AlphaMode::Blend, "ALPHA_BLEND")
          .withIf(material.clearcoat.factor > 0, "CLEARCOAT")
          .withIf(static_cast<bool>(material.clearcoat.normalMap), "CLEARCOAT_NORMAL_MAP")
          .withIf(material.sheen.color != vec3(0), "SHEEN")
          .withIf(variant.transmits, "TRANSMISSION")
          .withIf(variant.transmits && material.transmission.dispersion > 0, "DISPERSION")
          .withIf(material.iridescence.factor > 0, "IRIDESCENCE")
          .withIf(material.anisotropy.strength > 0, "ANISOTROPY")
          .withIf(static_cast<bool>(material.anisotropy.map), "ANISOTROPY_MAP");
  variant.isBasic = variant.defines.hash() == Defines().hash() && !material.code;
  variant.defines = variant.defines.withIf(variant.tangentUvSet.has_value(), "TANGENTS")
                        .withIf(static_cast<bool>(material.normalMap), "NORMAL_MAP")
                        .withIf(static_cast<bool>(material.glossinessMap), "GLOSSINESS_MAP");
  addMaps(material, images, variant);
  if (material.code) addCode(*material.code, variant);
  variant.key = hashMix(variant.key, variant.defines.hash());
  return variant;
}

void MaterialVariant::bind(Commands& commands) const {
  static const std::vector<std::string> textureNames = slotNames("materialTexture");
  static const std::vector<std::string> samplerNames = slotNames("materialSampler");
  for (std::size_t slot = 0; slot < textures.size(); ++slot)
    commands.bind(textureNames[slot], textures[slot]);
  for (std::size_t slot = 0; slot < samplers.size(); ++slot)
    commands.bind(samplerNames[slot], samplers[slot]);
}

Shader MaterialVariant::specialize(const Shader& shader) const {
  if (!code) return shader.define(defines);
  auto found = std::ranges::find_if(joined, [&](const auto& entry) {
    return entry.first.source() == shader.source() &&
           entry.first.defines().hash() == shader.defines().hash() &&
           entry.first.entries() == shader.entries();
  });
  if (found == joined.end())
    found = joined.emplace(found, shader, shader.followedBy(code).define(defines));
  return found->second;
}

}  // namespace weft::draw
