#include <algorithm>
#include <cmath>
#include <weft/modules/exposure.hpp>
#include <weft/pipeline/module_context.hpp>

#include "modules_shaders.hpp"

namespace weft {
namespace {

using FrameResources::exposureHistogram;
using FrameResources::sceneColor;

// As in the shaders.
constexpr std::uint32_t bins = 64;
constexpr std::uint32_t samplesPerThread = 8;
constexpr std::uint64_t stateBytes = 16;

struct Adaptation {
  float minStops;
  float maxStops;
  float compensation;
  float seconds;
  float convertedStops;
  std::uint32_t hasPast;
};

/// By saturation-based sensitivity (ISO 12232), the luminance that reads 1 is 1.2 × 2^EV100.
double cameraStops(const Settings& settings) {
  const double aperture = settings.get(apertureSetting);
  return -std::log2(1.2 * aperture * aperture / settings.get(shutterSetting) * 100 /
                    settings.get(isoSetting));
}

class ExposureModule : public RenderModule {
 public:
  ExposureModule()
      : RenderModule({.type = "Exposure",
                      .reads = {{sceneColor}},
                      .creates = {FrameResources::exposure, exposureHistogram},
                      .disabledBy = "exposure.mode=manual"}) {}

  Preparation prepare(const ModuleContext& context) override {
    const Settings& settings = context.settings;
    if (settings.get(exposureMinSetting) > settings.get(exposureMaxSetting)) {
      throw Error(ErrorCode::InvalidConfiguration, "exposure.min_ev is above exposure.max_ev",
                  {.remedy = "lower the one or raise the other"});
    }
    return {.enabled = settings.get(exposureModeSetting) != ExposureMode::Manual &&
                       context.frame.isLastSample()};
  }

  void setup(ModuleContext& context) override {
    Blackboard& blackboard = context.blackboard;
    if (context.settings.get(exposureModeSetting) == ExposureMode::Physical) {
      blackboard.set(FrameResources::exposure,
                     Exposure::fixed(context, cameraStops(context.settings)));
      return;
    }
    const BufferHandle histogram = addHistogram(context);
    blackboard.set(exposureHistogram, histogram);
    blackboard.set(FrameResources::exposure, {.metered = addAdaptation(context, histogram)});
  }

 private:
  BufferHandle addHistogram(ModuleContext& context) const {
    return context.graph.addPass("ExposureHistogram", [&](PassBuilder& pass) {
      constexpr double mostSamples = 256 * 144;
      const Size size = context.graph.sizeOf(context.read(pass, sceneColor));
      const double share = std::min(std::sqrt(mostSamples / static_cast<double>(size.area())), 1.0);
      const Size grid = size.scaled(share, share);
      pass.setUniform("grid", uvec2(grid.width, grid.height));
      pass.setExecute([this, grid](PassContext& gpu) {
        gpu.dispatch(count_, Size{grid.width, divideUp(grid.height, samplesPerThread)});
      });
      const BufferHandle histogram = pass.createBuffer(
          {.bytes = bins * sizeof(std::uint32_t), .label = exposureHistogram.text, .zeroed = true});
      context.graph.setDomain(histogram, "weights by log luminance");
      return pass.store("histogram", histogram);
    });
  }

  BufferHandle addAdaptation(ModuleContext& context, BufferHandle histogram) const {
    const Kept<BufferHandle> state = context.history.keep(
        "exposure", stateBytes, {.kind = HistoryKind::Exposure, .converts = true});
    context.graph.setDomain(state.handle, "adapted exposure");
    const Settings& settings = context.settings;
    // A stall must not make the picture jump.
    const double seconds = context.frame.deltaTime > 0 ? std::min(context.frame.deltaTime, 0.1) : 0;
    const Adaptation adaptation{.minStops = static_cast<float>(settings.get(exposureMinSetting)),
                                .maxStops = static_cast<float>(settings.get(exposureMaxSetting)),
                                .compensation = static_cast<float>(settings.get(exposureEvSetting)),
                                .seconds = static_cast<float>(seconds),
                                .convertedStops = std::log2(context.history.conversion("exposure")),
                                .hasPast = state.valid ? 1U : 0U};
    return context.graph.addPass("AdaptExposure", [&](PassBuilder& pass) {
      pass.load("histogram", histogram);
      pass.setUniform("adaptation", adaptation);
      pass.setExecute([this](PassContext& gpu) { gpu.dispatch(adapt_, Size{1, 1}); });
      return pass.store("state", state.handle);
    });
  }

  Shader count_{shaders::modules, "exposure/count.wgsl"};
  Shader adapt_{shaders::modules, "exposure/adapt.wgsl"};
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::exposure() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<ExposureModule>();
  return module;
}

}  // namespace weft
