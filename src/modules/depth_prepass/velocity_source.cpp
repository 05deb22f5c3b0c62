#include <algorithm>
#include <weft/modules/velocity_source.hpp>
#include <weft/pipeline/module_order.hpp>

namespace weft {

Key<TextureHandle> storedVelocityOf(const ModuleContext& context) {
  using FrameResources::motionVector;
  using FrameResources::quadMotion;
  const bool hasOwnVelocity =
      std::ranges::any_of(context.assembly.modules, [](const ModuleDesc* module) {
        return writes(*module, motionVector) && !writes(*module, quadMotion);
      });
  const bool isAsked = context.settings.get(taaVelocitySourceSetting) == VelocitySource::Stored;
  return hasOwnVelocity || isAsked ? motionVector : quadMotion;
}

}  // namespace weft
