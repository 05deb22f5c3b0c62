#pragma once

#include <optional>
#include <weft/effect/effect_task.hpp>

namespace weft::app {

/// Draws an effect frame after frame, and gives it its last output as `previous`.
class EffectPlayer {
 public:
  /// Throws UnsetBinding if the effect lacks any other texture.
  EffectPlayer(const Device& device, const Effect& effect, std::optional<NormalizedRect> scissor);

  /// `previous` starts as zero, and again whenever the size changes.
  void draw(const Texture& target, const EffectInputs& inputs);

 private:
  EffectTask task_;
  // Only for an effect that samples `previous`: it draws in half floats, which are then copied.
  EffectTask copy_;
  Texture previous_;
};

}  // namespace weft::app
