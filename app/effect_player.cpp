#include "effect_player.hpp"

#include <fmt/core.h>

#include <utility>
#include <weft/core/error.hpp>

namespace weft::app {

EffectPlayer::EffectPlayer(const Device& device, const Effect& effect,
                           std::optional<NormalizedRect> scissor)
    : task_{.effect = effect, .scissor = scissor} {
  for (const Name name : effect.unsetTextures()) {
    if (name != "previous") {
      throw Error(
          ErrorCode::UnsetBinding, fmt::format("the texture '{}' is not set", name.text),
          {.file = effect.desc().name,
           .remedy = fmt::format(
               "give --texture {}=FILE, or put the effect in a scene with `weft render --effect`",
               name.text)});
    }
    copy_.effect = Effect(device, {.fragment = Shader::fromText(R"(
      var picture: texture_2d<f32>;
      @fragment fn effectFragment(input: EffectVertexOutput) -> @location(0) vec4f {
        return textureLoad(picture, vec2u(input.position.xy), 0);
      })")});
  }
}

void EffectPlayer::draw(const Texture& target, const EffectInputs& inputs) {
  task_.inputs = inputs;
  if (!copy_.effect) {
    task_.target = target;
    task_.execute();
    return;
  }
  if (!previous_ || previous_.size() != target.size()) {
    for (Texture* texture : {&previous_, &task_.target}) {
      *texture = Texture::renderTarget(target.device(), target.size(), Format::RGBA16Float);
    }
  }
  task_.effect.setTexture("previous", previous_);
  copy_.effect.setTexture("picture", task_.target);
  copy_.target = target;
  Encoder encoder(target.device());
  task_.record(encoder);
  copy_.record(encoder);
  encoder.submit();
  std::swap(previous_, task_.target);
}

}  // namespace weft::app
