#include <weft/effect/effect_task.hpp>
#include <weft/frame/pass_context.hpp>

namespace weft {
namespace {

void drawEffect(const EffectTask& task, Commands& commands) {
  task.effect.draw(commands, task.inputs);
}

void drawEffect(const UniformEffectTask& task, Commands& commands) {
  task.effect.draw(commands);
}

template <class Task>
std::uint32_t drawScissored(const Task& task, Commands& commands) {
  if (task.scissor) {
    const std::optional<Rect> pixels = scissorPixels(*task.scissor, commands.targetSize());
    if (!pixels) return 0;
    commands.setScissor(*pixels);
  }
  drawEffect(task, commands);
  return 1;
}

}  // namespace

template <class EffectType>
std::uint32_t BasicEffectTask<EffectType>::execute() {
  Encoder encoder(target.device());
  record(encoder);
  encoder.submit();
  return draws;
}

template <class EffectType>
std::uint32_t BasicEffectTask<EffectType>::record(Encoder& encoder) {
  const RenderAttachment attachment{.texture = target, .load = !clear, .clearValue = clearColor};
  encoder.beginRender({&attachment, 1}, name);
  draws = drawScissored(*this, encoder);
  encoder.endRender();
  return draws;
}

template <class EffectType>
TextureHandle BasicEffectTask<EffectType>::addTo(Graph& graph) & {
  return graph.addPass(name, [&](PassBuilder& pass) {
    const TextureHandle texture = graph.importTexture(name, target).mip(0).layer(0);
    if constexpr (std::is_same_v<EffectType, Effect>) {
      for (const Texture& input : effect.textures()) {
        pass.read(graph.importTexture("effect texture", input));
      }
    }
    pass.sideEffect();
    pass.setExecute([this](PassContext& gpu) { draws = drawScissored(*this, gpu); });
    return pass.attach(
        {.texture = texture, .clear = clear ? std::optional(clearColor) : std::nullopt});
  });
}

template struct BasicEffectTask<Effect>;
template struct BasicEffectTask<UniformEffect>;

}  // namespace weft
