#pragma once

#include <memory>
#include <set>
#include <weft/gpu/commands.hpp>
#include <weft/scene/scene.hpp>

#include "growing_buffer.hpp"
#include "material_variant.hpp"

namespace weft::draw {

/// What decides how a material's drawables are batched.
struct MaterialState {
  std::shared_ptr<const MaterialVariant> variant;
  AlphaMode alphaMode = AlphaMode::Opaque;
  bool doubleSided = false;
  bool scatters = false;
  float peakEmission = 0;
};

/// The scene's materials and their textures. Slot 0 holds the default material.
class MaterialStore {
 public:
  explicit MaterialStore(const Device& device);

  static std::uint32_t slotOf(MaterialId id) { return id ? id.index + 1 : 0; }

  /// Follows the changes to these entries of the scene. Returns the materials whose drawables must
  /// be batched anew.
  std::set<std::uint32_t> update(const Scene& scene, std::span<const std::uint32_t> images,
                                 std::vector<std::uint32_t> materials);
  void flush();
  /// Whether what any masked material covers may have changed since the last call.
  bool takeMaskChange();
  /// Whether a user's code decides what some masked material covers, so that time may change it.
  [[nodiscard]] bool masksByCode() const { return !codedMasks_.empty(); }

  [[nodiscard]] const MaterialState& state(std::uint32_t slot) const { return states_[slot]; }
  [[nodiscard]] const Buffer& buffer() const { return records_.buffer(); }
  [[nodiscard]] std::span<const Texture> liveTextures() const { return images_.liveTextures(); }
  [[nodiscard]] bool anyScatters() const { return anyScatters_; }
  [[nodiscard]] float peakEmission() const { return peakEmission_; }

  // For any material whose maps are among those of the scene's materials.
  [[nodiscard]] MaterialState stateOf(const Material& material) const;
  [[nodiscard]] MaterialRecord recordOf(const Material& material) const {
    return MaterialRecord::of(material, images_);
  }

 private:
  /// True if that changes how its drawables are batched.
  bool store(std::uint32_t slot, const Material& material);

  std::vector<MaterialState> states_;
  MirroredTable<MaterialRecord> records_;
  MaterialImages images_;
  std::set<std::uint32_t> maskImages_;
  std::set<std::uint32_t> codedMasks_;
  bool maskChanged_ = false;
  float peakEmission_ = 0;
  bool anyScatters_ = false;
  bool summaryIsStale_ = false;
};

}  // namespace weft::draw
