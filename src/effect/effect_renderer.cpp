#include <weft/effect/effect_renderer.hpp>

namespace weft {

EffectRenderer::LayerId EffectRenderer::add(EffectLayer layer) {
  return layers_.emplace(LayerId{++added_}, std::move(layer)).first->first;
}

std::uint32_t EffectRenderer::render(const EffectInputs& inputs) {
  const Texture target = surface_.acquire();
  if (!target) return 0;
  std::uint32_t draws = 0;
  Encoder encoder(surface_.device());
  for (const auto& [id, layer] : layers_) {
    draws += EffectTask{.name = layer.name,
                        .effect = layer.effect,
                        .target = target,
                        .clear = layer.clear,
                        .clearColor = layer.clearColor,
                        .scissor = layer.scissor,
                        .inputs = inputs}
                 .record(encoder);
  }
  encoder.submit();
  surface_.present();
  return draws;
}

}  // namespace weft
