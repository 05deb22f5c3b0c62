#include <algorithm>

#include "gltf/loader.hpp"

namespace weft::gltf {
namespace {

// Samplers are described by OpenGL's constants.
constexpr std::uint64_t nearest = 9728;
constexpr std::uint64_t linear = 9729;
constexpr std::uint64_t nearestMipmapNearest = 9984;
constexpr std::uint64_t linearMipmapNearest = 9985;
constexpr std::uint64_t nearestMipmapLinear = 9986;
constexpr std::uint64_t linearMipmapLinear = 9987;
constexpr std::uint64_t repeat = 10497;
constexpr std::uint64_t clampToEdge = 33071;
constexpr std::uint64_t mirroredRepeat = 33648;

float fractionOf(const Json& json, float fallback) {
  return std::clamp(json.number(fallback), 0.0F, 1.0F);
}

Wrap wrapOf(const Json& json) {
  const std::uint64_t wrap = json.whole(repeat);
  if (wrap == repeat) return Wrap::Repeat;
  if (wrap == clampToEdge) return Wrap::Clamp;
  if (wrap == mirroredRepeat) return Wrap::Mirror;
  json.fail("is not a wrapping mode of glTF");
}

Sampler samplerOf(const Json& json) {
  const auto filter = [](bool isNearest) { return isNearest ? Filter::Nearest : Filter::Linear; };
  const std::uint64_t magnify = json["magFilter"].whole(linear);
  const std::uint64_t minify = json["minFilter"].whole(linearMipmapLinear);
  return {
      .magnify = filter(magnify == nearest),
      .minify = filter(minify == nearest || minify == nearestMipmapNearest ||
                       minify == nearestMipmapLinear),
      .betweenMips = filter(minify == nearestMipmapNearest || minify == linearMipmapNearest),
      .mips = minify != nearest && minify != linear,
      .wrapU = wrapOf(json["wrapS"]),
      .wrapV = wrapOf(json["wrapT"]),
      .anisotropy =
          static_cast<std::uint8_t>(magnify != nearest && minify == linearMipmapLinear ? 8 : 1),
  };
}

TextureMap mapOf(Loader& loader, const Json& info) {
  if (!info) return {};
  const Json texture = info["index"].itemOf(loader.document["textures"]);
  const Json webp = texture.extension("EXT_texture_webp")["source"];
  const Json source = webp ? webp : texture["source"];
  if (!source && texture.extension("KHR_texture_basisu")) {
    texture.fail("needs the unsupported extension KHR_texture_basisu", ErrorCode::Unsupported);
  }
  if (!source) return {};

  const Json transform = info.extension("KHR_texture_transform");
  const std::uint64_t uvSet = transform["texCoord"].whole(info["texCoord"].whole(0));
  if (uvSet > 1) {
    loader.unreadUvSets = true;
    return {};
  }
  const Json sampler = texture["sampler"];
  return {.image = imageFor(loader, source),
          .sampler = samplerOf(sampler ? sampler.itemOf(loader.document["samplers"]) : sampler),
          .uvSet = static_cast<std::uint32_t>(uvSet),
          .offset = transform["offset"].vector(vec2(0)),
          .rotation = transform["rotation"].number(0.0F),
          .scale = transform["scale"].vector(vec2(1))};
}

AlphaMode alphaModeOf(const Json& json) {
  const std::string_view mode = json.text("OPAQUE");
  if (mode == "OPAQUE") return AlphaMode::Opaque;
  if (mode == "MASK") return AlphaMode::Mask;
  if (mode == "BLEND") return AlphaMode::Blend;
  json.fail("must be OPAQUE, MASK or BLEND");
}

Clearcoat clearcoatOf(Loader& loader, const Json& json) {
  return {.factor = fractionOf(json["clearcoatFactor"], 0),
          .roughness = fractionOf(json["clearcoatRoughnessFactor"], 0),
          .normalScale = json["clearcoatNormalTexture"]["scale"].number(1.0F),
          .map = mapOf(loader, json["clearcoatTexture"]),
          .roughnessMap = mapOf(loader, json["clearcoatRoughnessTexture"]),
          .normalMap = mapOf(loader, json["clearcoatNormalTexture"])};
}

Sheen sheenOf(Loader& loader, const Json& json) {
  return {.color = json["sheenColorFactor"].vector(vec3(0)),
          .roughness = fractionOf(json["sheenRoughnessFactor"], 0),
          .colorMap = mapOf(loader, json["sheenColorTexture"]),
          .roughnessMap = mapOf(loader, json["sheenRoughnessTexture"])};
}

Transmission transmissionOf(Loader& loader, const Json& material) {
  const Json json = material.extension("KHR_materials_transmission");
  const Json volume = material.extension("KHR_materials_volume");
  return {.factor = fractionOf(json["transmissionFactor"], 0),
          .thickness = volume["thicknessFactor"].number(0.0F),
          .attenuationColor = volume["attenuationColor"].vector(vec3(1)),
          .attenuationDistance = volume["attenuationDistance"].number(0.0F),
          .dispersion = material.extension("KHR_materials_dispersion")["dispersion"].number(0.0F),
          .map = mapOf(loader, json["transmissionTexture"]),
          .thicknessMap = mapOf(loader, volume["thicknessTexture"])};
}

Iridescence iridescenceOf(Loader& loader, const Json& json) {
  return {.factor = fractionOf(json["iridescenceFactor"], 0),
          .ior = json["iridescenceIor"].number(1.3F),
          .thickness = {json["iridescenceThicknessMinimum"].number(100.0F),
                        json["iridescenceThicknessMaximum"].number(400.0F)},
          .map = mapOf(loader, json["iridescenceTexture"]),
          .thicknessMap = mapOf(loader, json["iridescenceThicknessTexture"])};
}

Anisotropy anisotropyOf(Loader& loader, const Json& json) {
  return {.strength = fractionOf(json["anisotropyStrength"], 0),
          .rotation = json["anisotropyRotation"].number(0.0F),
          .map = mapOf(loader, json["anisotropyTexture"])};
}

/// An index of 0 reflects everything, so the specular colour becomes the reflectance itself.
void applySpecularGlossiness(Loader& loader, const Json& json, Material& material) {
  material.baseColor = json["diffuseFactor"].vector(vec4(1));
  material.metallic = 0;
  material.roughness = 1 - fractionOf(json["glossinessFactor"], 1);
  material.ior = 0;
  material.specularColor = json["specularFactor"].vector(vec3(1));
  material.baseColorMap = mapOf(loader, json["diffuseTexture"]);
  material.metallicRoughnessMap = {};
  material.specularColorMap = material.glossinessMap =
      mapOf(loader, json["specularGlossinessTexture"]);
}

Material readMaterial(Loader& loader, const Json& json) {
  const Json pbr = json["pbrMetallicRoughness"];
  const Json specular = json.extension("KHR_materials_specular");
  const Json strength = json.extension("KHR_materials_emissive_strength")["emissiveStrength"];
  Material material{
      .name = std::string(json["name"].text("")),
      .baseColor = pbr["baseColorFactor"].vector(vec4(1)),
      .metallic = fractionOf(pbr["metallicFactor"], 1),
      .roughness = fractionOf(pbr["roughnessFactor"], 1),
      .emissive = json["emissiveFactor"].vector(vec3(0)) * strength.number(1.0F),
      .normalScale = json["normalTexture"]["scale"].number(1.0F),
      .occlusionStrength = fractionOf(json["occlusionTexture"]["strength"], 1),
      .ior = json.extension("KHR_materials_ior")["ior"].number(1.5F),
      .specular = fractionOf(specular["specularFactor"], 1),
      .specularColor = specular["specularColorFactor"].vector(vec3(1)),
      .alphaMode = alphaModeOf(json["alphaMode"]),
      .alphaCutoff = json["alphaCutoff"].number(0.5F),
      .doubleSided = json["doubleSided"].flag(),
      .unlit = static_cast<bool>(json.extension("KHR_materials_unlit")),
      .baseColorMap = mapOf(loader, pbr["baseColorTexture"]),
      .metallicRoughnessMap = mapOf(loader, pbr["metallicRoughnessTexture"]),
      .normalMap = mapOf(loader, json["normalTexture"]),
      .occlusionMap = mapOf(loader, json["occlusionTexture"]),
      .emissiveMap = mapOf(loader, json["emissiveTexture"]),
      .specularMap = mapOf(loader, specular["specularTexture"]),
      .specularColorMap = mapOf(loader, specular["specularColorTexture"]),
      .clearcoat = clearcoatOf(loader, json.extension("KHR_materials_clearcoat")),
      .sheen = sheenOf(loader, json.extension("KHR_materials_sheen")),
      .transmission = transmissionOf(loader, json),
      .iridescence = iridescenceOf(loader, json.extension("KHR_materials_iridescence")),
      .anisotropy = anisotropyOf(loader, json.extension("KHR_materials_anisotropy")),
  };
  if (const Json glossy = json.extension("KHR_materials_pbrSpecularGlossiness"))
    applySpecularGlossiness(loader, glossy, material);
  return material;
}

}  // namespace

MaterialId materialFor(Loader& loader, const Json& reference) {
  const Json all = loader.document["materials"];
  MaterialId& id = reference ? loader.materials[reference.indexInto(all)] : loader.defaultMaterial;
  if (!id) {
    id = loader.scene.addMaterial(
        readMaterial(loader, reference ? reference.itemOf(all) : reference));
  }
  return id;
}

}  // namespace weft::gltf
