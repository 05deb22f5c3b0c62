#include <weft/modules/fxaa.hpp>
#include <weft/pipeline/image_signals.hpp>
#include <weft/pipeline/module_context.hpp>

#include "modules_shaders.hpp"

namespace weft {
namespace {

using namespace FrameResources;

class Fxaa : public RenderModule {
 public:
  Fxaa()
      : RenderModule({.type = "Fxaa",
                      .reads = {{presentedColor}, {outputEncoding}, {ditherSteps}},
                      .writes = {presentedColor},
                      .disabledBy = "aa=none"}) {}

  Preparation prepare(const ModuleContext& context) override {
    return {.enabled = context.settings.get(antiAliasingSetting) == AntiAliasing::Fxaa};
  }

  void setup(ModuleContext& context) override {
    const OutputEncoding& encoding = context.blackboard.expect(outputEncoding);
    const float steps = context.blackboard.expect(ditherSteps);
    context.graph.addPass("Fxaa", [&](PassBuilder& pass) {
      context.read(pass, presentedColor);
      pass.setUniform(ditherSteps, steps);
      context.present(pass, shader_.defineIf(encoding.srgb, "SRGB")
                                .defineIf(encoding.premultiplied, "PREMULTIPLIED")
                                .defineIf(steps > 0, "DITHER"));
    });
  }

 private:
  Shader shader_{shaders::modules, "fxaa/fxaa.wgsl"};
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::fxaa() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<Fxaa>();
  return module;
}

}  // namespace weft
