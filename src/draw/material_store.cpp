#include "material_store.hpp"

#include <fmt/core.h>

#include <weft/core/error.hpp>

namespace weft::draw {
namespace {

Format sampledFormat(Format stored, bool srgb) {
  if (stored == Format::RGBA8Unorm || stored == Format::RGBA8UnormSrgb) {
    return srgb ? Format::RGBA8UnormSrgb : Format::RGBA8Unorm;
  }
  if (stored == Format::BGRA8Unorm || stored == Format::BGRA8UnormSrgb) {
    return srgb ? Format::BGRA8UnormSrgb : Format::BGRA8Unorm;
  }
  // Every device can filter these and draw their mips.
  return stored == Format::R8Unorm || stored == Format::RG8Unorm ? stored : Format::RGBA16Float;
}

/// "prefix0" and on, one for each map that a material can have.
std::vector<std::string> slotNames(std::string_view prefix) {
  std::vector<std::string> names(materialMapCount);
  for (std::size_t slot = 0; slot < names.size(); ++slot)
    names[slot] = fmt::format("{}{}", prefix, slot);
  return names;
}

}  // namespace

MaterialState MaterialState::of(const Material& material) {
  return {std::make_shared<MaterialVariant>(MaterialVariant::of(material)), material.alphaMode,
          material.doubleSided, material.subsurface.factor > 0,
          std::max({material.emissive.r, material.emissive.g, material.emissive.b,
                    material.unlit ? 1.0F : 0.0F})};
}

MaterialStore::MaterialStore(const Device& device)
    : device_(device), records_(device, "materials") {}

void MaterialStore::updateImage(const Scene& scene, std::uint32_t index) {
  maskChanged_ = maskChanged_ || maskImages_.contains(index);
  for (const bool srgb : {false, true}) {
    const auto found = textures_.find({index, srgb});
    if (found != textures_.end()) upload(scene.image({index}), srgb, found->second);
  }
}

bool MaterialStore::updateMaterial(const Scene& scene, MaterialId id) {
  const Material& material = scene.material(id);
  const std::uint32_t slot = slotOf(id);
  MaterialState next = MaterialState::of(material);
  for (const ImageUse& use : next.variant->textures) {
    Texture& texture = textures_[use];
    if (!texture) upload(scene.image({use.first}), use.second, texture);
  }
  codedMasks_.erase(slot);
  if (material.alphaMode == AlphaMode::Mask) {
    maskChanged_ = true;
    if (next.variant->changesSurface) codedMasks_.insert(slot);
    if (material.baseColorMap) maskImages_.insert(material.baseColorMap.image.index);
  }
  records_.edit(slot) = MaterialRecord::of(material);

  if (slot >= states_.size()) states_.resize(slot + 1);
  MaterialState& state = states_[slot];
  const bool rebatch = state.variant && (state.variant->key != next.variant->key ||
                                         state.doubleSided != next.doubleSided);
  summaryIsStale_ =
      summaryIsStale_ || state.peakEmission != next.peakEmission || state.scatters != next.scatters;
  state = std::move(next);
  return rebatch;
}

void MaterialStore::flush() {
  records_.flush();
  if (!std::exchange(summaryIsStale_, false)) return;
  peakEmission_ = 0;
  anyScatters_ = std::ranges::any_of(states_, &MaterialState::scatters);
  for (const MaterialState& state : states_)
    peakEmission_ = std::max(peakEmission_, state.peakEmission);
}

bool MaterialStore::takeMaskChange() {
  const bool isLive =
      !liveTextures_.empty() && std::ranges::any_of(maskImages_, [&](std::uint32_t image) {
        return std::ranges::count(liveTextures_, textures_.at({image, true})) != 0;
      });
  return std::exchange(maskChanged_, false) || isLive;
}

void MaterialStore::bind(Commands& commands, const MaterialVariant& variant) const {
  static const std::vector<std::string> textureNames = slotNames("materialTexture");
  static const std::vector<std::string> samplerNames = slotNames("materialSampler");
  for (std::size_t slot = 0; slot < variant.textures.size(); ++slot) {
    const auto found = textures_.find(variant.textures[slot]);
    if (found == textures_.end()) {
      throw Error(ErrorCode::InvalidArgument,
                  "the material has a map that no material in the scene has",
                  {.remedy = "add the material to the scene as well"});
    }
    commands.bind(textureNames[slot], found->second);
  }
  for (std::size_t slot = 0; slot < variant.samplers.size(); ++slot) {
    commands.bind(samplerNames[slot], variant.samplers[slot]);
  }
}

void MaterialStore::upload(const ImageSource& source, bool srgb, Texture& texture) {
  // Another image may show the same live texture, and keeps its own entry.
  if (const auto live = std::ranges::find(liveTextures_, texture); live != liveTextures_.end()) {
    liveTextures_.erase(live);
    texture = {};
  }
  if (const auto* live = std::get_if<std::shared_ptr<const DeviceImage>>(&source)) {
    texture = liveTextures_.emplace_back(Texture::behind(*live));
    return;
  }
  const Image& stored = *std::get<std::shared_ptr<const Image>>(source);
  const Format format = sampledFormat(stored.format(), srgb);
  const bool converts = format == Format::RGBA16Float && stored.format() != format;
  const Image converted = converts ? stored.converted(format) : Image();
  const Image& image = converts ? converted : stored;
  if (texture && texture.size() == image.size() && texture.format() == format) {
    texture.update(image);
  } else {
    texture = Texture::fromImage(device_, image, format, true);
  }
}

}  // namespace weft::draw
