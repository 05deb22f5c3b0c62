#include <weft/modules/light_pass.hpp>
#include <weft/pipeline/module_context.hpp>

#include "modules_shaders.hpp"

namespace weft {
namespace {

using namespace FrameResources;

class LightPass : public RenderModule {
 public:
  LightPass()
      : RenderModule({.type = "LightPass",
                      .reads = lightingReads({{visibleSurfaces}}),
                      .creates = {sceneColor}}) {}

  void setup(ModuleContext& context) override {
    context.graph.addPass("Light", [&](PassBuilder& pass) {
      SurfaceOutput color{"color", pass.createTexture({.format = context.draw.colorFormat,
                                                       .label = sceneColor.text})};
      context.graph.setDomain(color.texture, "scene-linear radiance");
      context.readLighting(pass);
      context.readScreenLighting(pass);
      shadeSurfaces(pass, context.draw, context.blackboard.expect(visibleSurfaces), shader_,
                    {&color, 1});
      context.blackboard.set(sceneColor, color.texture);
    });
  }

 private:
  Shader shader_{shaders::modules, "light_pass/light_pass.wgsl"};
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::lightPass() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<LightPass>();
  return module;
}

}  // namespace weft
