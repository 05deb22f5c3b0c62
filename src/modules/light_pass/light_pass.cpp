#include <weft/modules/light_pass.hpp>
#include <weft/pipeline/module_context.hpp>

#include "modules_shaders.hpp"

namespace weft {
namespace {

using namespace FrameResources;

/// See sampleTrilinear in weft/material.wgsl.
bool picksMips(const ModuleContext& context) {
  const DrawContext& draw = context.draw;
  return draw.device.adapter().software && !context.frame.offline &&
         draw.uniforms.gradientScale < 1;
}

class LightPass : public RenderModule {
 public:
  LightPass()
      : RenderModule({.type = "LightPass",
                      .reads = lightingReads({{visibleSurfaces}}),
                      .writes = {sceneDiffuse},
                      .creates = {sceneColor}}) {}

  void setup(ModuleContext& context) override {
    context.graph.addPass("Light", [&](PassBuilder& pass) {
      std::vector<SurfaceOutput> outputs;
      for (const Name key : {sceneColor, sceneDiffuse}) {
        if (key != sceneColor && !context.isRequired(key)) continue;
        outputs.push_back({key.text, pass.createTexture(
                                         {.format = context.draw.colorFormat, .label = key.text})});
        context.graph.setDomain(outputs.back().texture, "scene-linear radiance");
      }
      context.readLighting(pass);
      context.readScreenLighting(pass);
      shadeSurfaces(pass, context.draw, context.blackboard.expect(visibleSurfaces),
                    shader_.defineIf(picksMips(context), "PICKS_MIPS"), outputs);
      for (const auto& [name, texture] : outputs)
        context.blackboard.set(Key<TextureHandle>{name}, texture);
    });
  }

 private:
  Shader shader_ = Shader(shaders::modules, "light_pass/light_pass.wgsl").define("STATELESS");
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::lightPass() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<LightPass>();
  return module;
}

}  // namespace weft
