#include <weft/frame/pixel_pass.hpp>
#include <weft/modules/scene_color_grab.hpp>
#include <weft/pipeline/module_context.hpp>

#include "modules_shaders.hpp"

namespace weft {
namespace {

using namespace FrameResources;

class SceneColorGrab : public RenderModule {
 public:
  SceneColorGrab()
      : RenderModule(
            {.type = "SceneColorGrab", .reads = {{sceneColor}}, .writes = {refractionSource}}) {}

  Preparation prepare(const ModuleContext& context) override {
    return {.enabled = context.renderQueue.hasGlass()};
  }

  void setup(ModuleContext& context) override {
    Graph& graph = context.graph;
    const TextureHandle color = context.blackboard.expect(sceneColor);
    const Size size = graph.sizeOf(color);
    // The roughest glass blurs over a quarter of the picture's height.
    const std::uint32_t mips = Size{size.height / 2, 1}.mipCount();
    TextureHandle chain = graph.createTexture({.format = context.draw.colorFormat,
                                               .label = refractionSource.text,
                                               .size = size,
                                               .mips = mips});
    graph.setDomain(chain, "scene-linear radiance");
    for (std::uint32_t mip = 0; mip < mips; ++mip) {
      graph.addPass("GrabColor", [&](PassBuilder& pass) {
        pass.sample("larger", mip == 0 ? color : chain.mip(mip - 1));
        chain = shadePixels(pass, context.draw.device, shader_.defineIf(mip > 0, "HALVES"),
                            chain.mip(mip));
      });
    }
    context.blackboard.set(refractionSource,
                           [chain](PassBuilder& pass) { pass.sample(refractionSource, chain); });
  }

 private:
  Shader shader_{shaders::modules, "scene_color_grab/grab.wgsl"};
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::sceneColorGrab() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<SceneColorGrab>();
  return module;
}

}  // namespace weft
