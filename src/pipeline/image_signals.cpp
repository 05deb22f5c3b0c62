#include <algorithm>
#include <cmath>
#include <weft/pipeline/image_signals.hpp>
#include <weft/pipeline/module_context.hpp>

namespace weft {

Exposure Exposure::fixed(const ModuleContext& context, double stops) {
  // Any half float times this is still finite.
  constexpr double largest = 1e30;
  const double scale = std::exp2(stops + context.settings.get(exposureEvSetting)) /
                       context.draw.uniforms.preExposure;
  return {.scale = static_cast<float>(std::min(scale, largest))};
}

void readExposure(const ModuleContext& context, PassBuilder& pass) {
  const auto& key = FrameResources::exposure;
  const Exposure exposure = context.blackboard.get(key).value_or(Exposure::fixed(context));
  if (exposure.metered) {
    pass.loadUniform(key, exposure.metered);
  } else {
    pass.setUniform(key, exposure.scale);
  }
}

}  // namespace weft
