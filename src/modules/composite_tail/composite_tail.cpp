#include <array>
#include <cmath>
#include <weft/modules/composite_tail.hpp>
#include <weft/pipeline/module_context.hpp>

#include "modules_shaders.hpp"

namespace weft {
namespace {

using namespace FrameResources;

/// As in composite_tail.wgsl.
struct Composite {
  vec4 background;
  float exposure;
  float ditherStep;
};

class CompositeTail : public RenderModule {
 public:
  CompositeTail()
      : RenderModule({.type = "CompositeTail",
                      .reads = {{sceneColor}, {.resource = backgroundColor, .optional = true}},
                      .creates = {presentedColor}}) {}

  void setup(ModuleContext& context) override {
    constexpr std::array curves{"neutralToneMap", "agxToneMap", "acesToneMap", "reinhardToneMap",
                                "saturate"};
    const Settings& settings = context.settings;
    const std::optional<vec3> background = context.blackboard.get(backgroundColor);
    const Composite composite{
        .background = background ? vec4(*background, 1) : vec4(0),
        .exposure = static_cast<float>(std::exp2(settings.get(exposureEvSetting))) /
                    context.draw.uniforms.preExposure,
        .ditherStep = settings.get(ditherSetting) ? 1.0F / 255 : 0};
    const Shader shader =
        shader_
            .defineIf(infoOf(context.finalTarget.format()).kind == TexelKind::Float, "SCENE_LINEAR")
            .define("TONE_MAP", curves.at(static_cast<std::size_t>(settings.get(toneMapSetting))));

    context.graph.addPass("Composite", [&](PassBuilder& pass) {
      context.read(pass, sceneColor);
      pass.setUniform("composite", composite);
      context.present(pass, shader);
    });
  }

 private:
  Shader shader_{shaders::modules, "composite_tail/composite_tail.wgsl"};
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::compositeTail() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<CompositeTail>();
  return module;
}

}  // namespace weft
