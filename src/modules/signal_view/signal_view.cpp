#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <weft/modules/signal_view.hpp>
#include <weft/pipeline/anti_aliasing.hpp>
#include <weft/pipeline/image_signals.hpp>
#include <weft/pipeline/module_context.hpp>
#include <weft/pipeline/screen_space.hpp>

#include "modules_shaders.hpp"

namespace weft {
namespace {

using namespace FrameResources;

struct Signal {
  Name key;
  const char* mapping;  ///< The define that selects it in signal_view.wgsl.
  /// The setting that turns its effect on, if it has one, and the value that does.
  std::string_view setting{};
  std::string_view value{};
};

/// In the order of ShownSignal, after None.
constexpr auto signals = std::to_array<Signal>({
    {occlusionImage, "GREY", "ao.enabled", "true"},
    {glow, "GLOW", "bloom.enabled", "true"},
    {motionVector, "VELOCITY"},
    {taaHistory, "RADIANCE", "aa", "taa"},
    {taaRejection, "MASKS", "aa", "taa"},
    {exposureHistogram, "HISTOGRAM", "exposure.mode", "auto"},
    {linearDepth, "DEPTH"},
    {sceneNormal, "NORMAL"},
    {sceneRoughness, "GREY"},
    {sceneAlbedo, "REFLECTANCE"},
    {sceneEmissive, "RADIANCE"},
    {sceneId, "ID"},
});

const Signal& signalOf(const Settings& settings) {
  return signals.at(static_cast<std::size_t>(settings.get(showSetting)) - 1);
}

void checkProduced(const Signal& signal, const ModuleContext& context) {
  if (signal.setting.empty()) return;
  const Settings& settings = context.settings;
  const auto fault = [&](std::string_view cause, std::string remedy) {
    return Error(ErrorCode::InvalidConfiguration,
                 fmt::format("show={} {}", toText(settings.value(showSetting.info())), cause),
                 {.resource = std::string(signal.key.text), .remedy = std::move(remedy)});
  };
  if (toText(settings.value(findSetting(signal.setting))) != signal.value) {
    throw fault("names an effect that is off",
                fmt::format("set {}={}", signal.setting, signal.value));
  }
  if (signal.value == "taa" && context.frame.offline) {
    throw fault("needs TAA, which an offline image does not use", "show it in real-time frames");
  }
}

/// The least and the greatest depth that the scene can have.
vec2 depthRange(const DrawContext& draw) {
  const Bounds& bounds = draw.gpuScene.bounds();
  if (bounds.radius() == 0) return {1, 2};
  const double middle = distance(draw.camera.position(), bounds.center());
  const double farthest = middle + bounds.radius();
  return {std::max(middle - bounds.radius(), farthest / 32), farthest};
}

void declare(const ModuleContext& context, PassBuilder& pass, Name key) {
  const Blackboard& blackboard = context.blackboard;
  if (key == exposureHistogram) {
    pass.load("histogram", blackboard.expect(exposureHistogram));
  } else if (key == glow) {
    pass.sample("signal", blackboard.expect(glow).image);
    pass.setUniform("intensity", blackboard.expect(glow).shape.intensity);
  } else {
    pass.sample("signal", blackboard.expect(Key<TextureHandle>{key}));
  }
}

class SignalView : public RenderModule {
 public:
  SignalView()
      : RenderModule({.type = "SignalView",
                      .reads = {{presentedColor},
                                {outputEncoding},
                                {.resource = exposure, .optional = true}},
                      .writes = {presentedColor},
                      .disabledBy = "show=none"}) {}

  Preparation prepare(const ModuleContext& context) override {
    if (context.settings.get(showSetting) == ShownSignal::None) return {.enabled = false};
    const Signal& signal = signalOf(context.settings);
    checkProduced(signal, context);
    return {.enabled = context.frame.isLastSample(), .requirements = {signal.key}};
  }

  void setup(ModuleContext& context) override {
    const Signal& signal = signalOf(context.settings);
    const Size size = context.draw.outputSize;
    const bool srgb = context.blackboard.expect(outputEncoding).srgb;
    context.graph.addPass("ShowSignal", [&](PassBuilder& pass) {
      // This keeps the picture's passes, so the signal is that of the real frame.
      pass.read(context.blackboard.expect(presentedColor));
      declare(context, pass, signal.key);
      readExposure(context, pass);
      pass.setUniform("outputSize", vec2(size.width, size.height));
      pass.setUniform("depthRange", depthRange(context.draw));
      context.present(pass, shader_.define(signal.mapping).defineIf(srgb, "SRGB"));
    });
  }

 private:
  Shader shader_{shaders::modules, "signal_view/signal_view.wgsl"};
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::signalView() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<SignalView>();
  return module;
}

}  // namespace weft
