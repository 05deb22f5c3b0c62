#include <weft/frame/pixel_pass.hpp>
#include <weft/modules/taa.hpp>
#include <weft/pipeline/module_context.hpp>

#include "modules_shaders.hpp"

namespace weft {
namespace {

using FrameResources::sceneColor;

class Upscale : public RenderModule {
 public:
  Upscale() : RenderModule({.type = "Upscale", .reads = {{sceneColor}}, .writes = {sceneColor}}) {}

  Preparation prepare(const ModuleContext& context) override {
    return {.enabled = context.draw.renderSize != context.draw.outputSize};
  }

  void setup(ModuleContext& context) override {
    const DrawContext& draw = context.draw;
    const Size from = context.graph.sizeOf(context.blackboard.expect(sceneColor));
    const Size to = draw.outputSize;
    if (from == to) return;
    context.graph.addPass("Upscale", [&](PassBuilder& pass) {
      context.read(pass, sceneColor);
      pass.setUniform("scale", vec2(from.width, from.height) / vec2(to.width, to.height));
      const TextureHandle target = pass.createTexture({.format = draw.colorFormat, .size = to});
      context.graph.setDomain(target, "scene-linear radiance");
      context.blackboard.set(sceneColor, shadePixels(pass, draw.device, shader_, target));
    });
  }

 private:
  Shader shader_{shaders::modules, "taa/upscale.wgsl"};
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::upscale() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<Upscale>();
  return module;
}

}  // namespace weft
