#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>
#include <weft/modules/effect_module.hpp>

namespace weft::app {

/// What `--uniform` and `--texture` give, by WGSL name and in command-line order.
struct EffectArguments {
  std::vector<std::pair<std::string, std::vector<double>>> uniforms{};
  std::vector<std::pair<std::string, std::string>> textures{};  ///< Image files.

  /// From NAME=V,V,... and NAME=FILE. These throw UsageError.
  void addUniform(std::string_view text);
  void addTexture(std::string_view text);

  /// Gives each value to every effect that has its name. Throws UsageError if none has.
  void applyTo(const Device& device, std::span<Effect> effects) const;
};

/// One `--effect` or `--display-effect`.
struct EffectFile {
  std::string path{};
  std::optional<EffectStage> stage{};
};

/// An effect, and its module in a pipeline.
struct PlacedEffect {
  Effect effect;
  std::shared_ptr<RenderModule> module;
};

std::vector<PlacedEffect> insertEffects(RenderPipeline& pipeline, const Device& device,
                                        std::span<const EffectFile> files,
                                        const EffectArguments& arguments);

/// The default pipeline with the effects in it.
std::shared_ptr<RenderPipeline> pipelineWith(const Device& device,
                                             std::span<const EffectFile> files,
                                             const EffectArguments& arguments);

}  // namespace weft::app
