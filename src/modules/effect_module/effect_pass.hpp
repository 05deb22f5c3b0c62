#pragma once

#include <weft/modules/effect_module.hpp>
#include <weft/pipeline/module_context.hpp>

namespace weft {

/// The texture by which an effect reads its own last output.
inline constexpr Name previousOutput{"previous"};

/// The picture that an effect at that stage replaces.
const Key<TextureHandle>& pictureAt(EffectStage stage);

EffectInputs effectInputsAt(const FrameTime& frame);

/// Adds the passes of one effect, and publishes its result.
void addEffectPasses(ModuleContext& context, const Effect& effect, EffectStage stage,
                     const std::string& name);

}  // namespace weft
