#pragma once

#include <map>
#include <optional>
#include <utility>
#include <weft/effect/effect_task.hpp>
#include <weft/gpu/surface.hpp>

namespace weft {

/// An effect in an EffectRenderer. The members are those of EffectTask.
struct EffectLayer {
  std::string name = "Effect";
  Effect effect{};
  bool clear = true;
  vec4 clearColor{0, 0, 0, 1};
  std::optional<NormalizedRect> scissor{};
};

/// Draws effects straight to a surface, with no scene and no graph.
///
///     EffectRenderer renderer(surface);
///     renderer.add({.effect = sky});
///     renderer.add({.effect = rain, .clear = false});
///     renderer.render({.time = seconds});
class EffectRenderer {
 public:
  enum class LayerId : std::uint64_t {};

  explicit EffectRenderer(Surface surface) : surface_(std::move(surface)) {}

  /// Layers are drawn in the order in which they were added.
  LayerId add(EffectLayer layer);
  /// It does nothing if the layer has gone already.
  void remove(LayerId layer) { layers_.erase(layer); }

  /// Draws and presents a frame at the surface's present size, and returns the number of draws.
  /// If it throws, nothing was drawn.
  std::uint32_t render(const EffectInputs& inputs = {});

 private:
  Surface surface_;
  std::map<LayerId, EffectLayer> layers_;
  std::uint64_t added_ = 0;
};

}  // namespace weft
