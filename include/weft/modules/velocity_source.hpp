#pragma once

#include <weft/modules/taa.hpp>
#include <weft/pipeline/module_context.hpp>

namespace weft {

/// Whether a module that follows surfaces into the last frame needs a stored velocity. If not,
/// only the camera moves, and depth tells where each surface was.
inline bool usesStoredVelocity(const ModuleContext& context) {
  return context.draw.gpuScene.hasMotion() ||
         context.settings.get(taaVelocitySourceSetting) == VelocitySource::Stored;
}

/// What to require and read in that case, for weft/stored_velocity.wgsl: `quadMotion`, unless the
/// settings ask for `motionVector`, or a module writes that alone.
[[nodiscard]] Key<TextureHandle> storedVelocityOf(const ModuleContext& context);

}  // namespace weft
