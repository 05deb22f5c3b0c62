#include "material_store.hpp"

#include <algorithm>
#include <utility>

namespace weft::draw {
namespace {

/// The materials whose maps show any of the images.
void addUsers(const Scene& scene, const std::set<std::uint32_t>& images,
              std::vector<std::uint32_t>& materials) {
  for (std::uint32_t index = 0; !images.empty() && index < scene.materialTable().size; ++index) {
    if (std::ranges::any_of(mapsOf(scene.material({index})), [&](const MapUse& use) {
          return use.map && images.contains(use.map.image.index);
        }))
      materials.push_back(index);
  }
}

}  // namespace

MaterialStore::MaterialStore(const Device& device)
    : records_(device, "materials"), images_(device) {
  store(slotOf({}), {});
}

std::set<std::uint32_t> MaterialStore::update(const Scene& scene,
                                              std::span<const std::uint32_t> images,
                                              std::vector<std::uint32_t> materials) {
  std::set<std::uint32_t> moved;
  for (const std::uint32_t image : images) {
    maskChanged_ = maskChanged_ || maskImages_.contains(image);
    if (images_.update(scene, image)) moved.insert(image);
  }
  addUsers(scene, moved, materials);

  std::vector<ImageUse> uses;
  for (const std::uint32_t index : materials) {
    for (const MapUse& use : mapsOf(scene.material({index}))) {
      if (use.map) uses.emplace_back(use.map.image.index, use.srgb);
    }
  }
  images_.add(scene, uses);

  std::set<std::uint32_t> rebatched;
  for (const std::uint32_t index : materials) {
    if (store(slotOf({index}), scene.material({index}))) rebatched.insert(index);
  }
  return rebatched;
}

MaterialState MaterialStore::stateOf(const Material& material) const {
  return {std::make_shared<MaterialVariant>(MaterialVariant::of(material, images_)),
          material.alphaMode, material.doubleSided, material.subsurface.factor > 0,
          std::max({material.emissive.r, material.emissive.g, material.emissive.b,
                    material.unlit ? 1.0F : 0.0F})};
}

bool MaterialStore::store(std::uint32_t slot, const Material& material) {
  MaterialState next = stateOf(material);
  codedMasks_.erase(slot);
  if (material.alphaMode == AlphaMode::Mask) {
    maskChanged_ = true;
    if (next.variant->changesSurface) codedMasks_.insert(slot);
    if (material.baseColorMap) maskImages_.insert(material.baseColorMap.image.index);
  }
  records_.edit(slot) = recordOf(material);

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
      !liveTextures().empty() && std::ranges::any_of(maskImages_, [&](std::uint32_t image) {
        return std::ranges::count(liveTextures(), images_.placeOf({image, true}).texture) != 0;
      });
  return std::exchange(maskChanged_, false) || isLive;
}

}  // namespace weft::draw
