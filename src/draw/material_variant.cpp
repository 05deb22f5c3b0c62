#include "material_variant.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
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

/// The body of the WGSL function that samples a map.
std::string samplingCode(const TextureMap& map, std::size_t index, MaterialVariant& variant) {
  if (!map) return "return vec4f(1.0);";
  std::string uv = fmt::format("f.uv{}", map.uvSet);
  if (isTransformed(map)) uv = fmt::format("transformUv({}, mapTransform(f, {}u))", uv, index);
  return fmt::format("return sampleMap(materialTexture{}, materialSampler{}, {});",
                     slotOf(variant.textures, {map.image.index, materialMaps[index].srgb}),
                     slotOf(variant.samplers, map.sampler), uv);
}

void addCode(const MaterialCode& code, MaterialVariant& variant) {
  const std::string name = code.name.empty() ? "material.wgsl" : code.name;
  variant.code = Shader::fromText(code.wgsl, name);
  const std::vector<std::string> names = reflect(variant.code.define(variant.defines)).names;
  const bool changesSurface = std::ranges::count(names, "customSurface") != 0;
  variant.displaces = std::ranges::count(names, "displace") != 0;
  if (!changesSurface && !variant.displaces) {
    throw Error(ErrorCode::ShaderInvalid,
                "a material's code defines neither customSurface nor displace", {.file = name});
  }
  if (changesSurface) variant.defines = variant.defines.with("CUSTOM_SURFACE").with("UV0");
  variant.key = hashMix(hashMix(variant.key, hashText(name)), hashText(code.wgsl));
}

}  // namespace

MaterialRecord MaterialRecord::of(const Material& material) {
  const float ratio = (material.ior - 1) / (material.ior + 1);
  MaterialRecord record{.baseColor = material.baseColor,
                        .emissive = material.emissive,
                        .alphaCutoff = material.alphaCutoff,
                        .dielectricReflectance = ratio * ratio * material.specularColor,
                        .specular = material.specular,
                        .metallic = material.metallic,
                        .roughness = material.roughness,
                        .normalScale = material.normalScale,
                        .occlusionStrength = material.occlusionStrength,
                        .parameters = material.parameters};
  for (std::size_t index = 0; index < record.maps.size(); ++index) {
    const TextureMap& map = material.*materialMaps[index].member;
    const float cosine = std::cos(map.rotation);
    const float sine = std::sin(map.rotation);
    record.maps[index] = {
        {vec2(cosine, -sine) * map.scale.x, vec2(sine, cosine) * map.scale.y}, map.offset, {}};
  }
  return record;
}

MaterialVariant MaterialVariant::of(const Material& material) {
  MaterialVariant variant;
  Defines defines = Defines()
                        .withIf(material.unlit, "UNLIT")
                        .withIf(material.alphaMode == AlphaMode::Mask, "ALPHA_MASK")
                        .withIf(material.alphaMode == AlphaMode::Blend, "ALPHA_BLEND")
                        .withIf(static_cast<bool>(material.normalMap), "NORMAL_MAP");
  std::string code;
  std::array<bool, 2> usesUvSet{};
  for (std::size_t index = 0; index < std::size(materialMaps); ++index) {
    const TextureMap& map = material.*materialMaps[index].member;
    code += fmt::format("fn {}(f: Fragment) -> vec4f {{ {} }} ", materialMaps[index].name,
                        samplingCode(map, index, variant));
    if (map) usesUvSet.at(map.uvSet) = true;
    if (&map == &material.normalMap && map && isTransformed(map)) {
      defines = defines.with("NORMAL_MAP_TRANSFORM", static_cast<std::uint32_t>(index));
    }
  }
  for (std::size_t slot = 0; slot < variant.textures.size(); ++slot) {
    code += fmt::format("@group(3) var materialTexture{}: texture_2d<f32>; ", slot);
    variant.key = hashMix(variant.key, 2 * std::uint64_t{variant.textures[slot].first} +
                                           (variant.textures[slot].second ? 2 : 1));
  }
  for (std::size_t slot = 0; slot < variant.samplers.size(); ++slot) {
    code += fmt::format("@group(3) var materialSampler{}: sampler; ", slot);
    variant.key = hashMix(variant.key, std::bit_cast<std::uint64_t>(variant.samplers[slot]));
  }
  variant.defines = defines.with("MATERIAL_MAPS", std::move(code))
                        .with("MAP_COUNT", static_cast<std::uint32_t>(std::size(materialMaps)))
                        .withIf(usesUvSet[0], "UV0")
                        .withIf(usesUvSet[1], "UV1");
  if (material.code) addCode(*material.code, variant);
  variant.key = hashMix(variant.key, variant.defines.hash());
  return variant;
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
