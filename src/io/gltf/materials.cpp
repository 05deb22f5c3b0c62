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

Material readMaterial(Loader& loader, const Json& json) {
  const Json pbr = json["pbrMetallicRoughness"];
  const Json specular = json.extension("KHR_materials_specular");
  const Json strength = json.extension("KHR_materials_emissive_strength")["emissiveStrength"];
  return {
      .name = std::string(json["name"].text("")),
      .baseColor = pbr["baseColorFactor"].vector(vec4(1)),
      .metallic = pbr["metallicFactor"].number(1.0F),
      .roughness = pbr["roughnessFactor"].number(1.0F),
      .emissive = json["emissiveFactor"].vector(vec3(0)) * strength.number(1.0F),
      .normalScale = json["normalTexture"]["scale"].number(1.0F),
      .occlusionStrength = json["occlusionTexture"]["strength"].number(1.0F),
      .ior = json.extension("KHR_materials_ior")["ior"].number(1.5F),
      .specular = specular["specularFactor"].number(1.0F),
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
  };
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
