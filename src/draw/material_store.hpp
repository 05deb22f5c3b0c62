#pragma once

#include <map>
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

  static MaterialState of(const Material& material);
};

/// The scene's materials and their textures. Slot 0 holds the default material.
class MaterialStore {
 public:
  explicit MaterialStore(const Device& device);

  static std::uint32_t slotOf(MaterialId id) { return id ? id.index + 1 : 0; }

  void updateImage(const Scene& scene, std::uint32_t index);
  /// True if the drawables that use it must be batched anew.
  bool updateMaterial(const Scene& scene, MaterialId id);
  void flush();
  /// Whether what any masked material covers may have changed since the last call.
  bool takeMaskChange();
  /// Whether a user's code decides what some masked material covers, so that time may change it.
  [[nodiscard]] bool masksByCode() const { return !codedMasks_.empty(); }

  [[nodiscard]] const MaterialState& state(std::uint32_t slot) const { return states_[slot]; }
  [[nodiscard]] const Buffer& buffer() const { return records_.buffer(); }
  [[nodiscard]] std::span<const Texture> liveTextures() const { return liveTextures_; }
  [[nodiscard]] bool anyScatters() const { return anyScatters_; }
  [[nodiscard]] float peakEmission() const { return peakEmission_; }

  void bind(Commands& commands, const MaterialVariant& variant) const;

 private:
  void upload(const ImageSource& source, bool srgb, Texture& texture);

  Device device_;
  std::vector<MaterialState> states_;
  MirroredTable<MaterialRecord> records_;
  std::map<ImageUse, Texture> textures_;
  std::vector<Texture> liveTextures_;
  std::set<std::uint32_t> maskImages_;
  std::set<std::uint32_t> codedMasks_;
  bool maskChanged_ = false;
  float peakEmission_ = 0;
  bool anyScatters_ = false;
  bool summaryIsStale_ = false;
};

}  // namespace weft::draw
