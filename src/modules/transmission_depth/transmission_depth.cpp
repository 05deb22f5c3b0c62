#include <weft/draw/scene_renderer.hpp>
#include <weft/modules/transmission_depth.hpp>
#include <weft/pipeline/module_context.hpp>

namespace weft {
namespace {

using namespace FrameResources;

class TransmissionDepth : public RenderModule {
 public:
  TransmissionDepth()
      : RenderModule({.type = "TransmissionDepthForSSR",
                      .reads = {{sceneDepthAttachment}},
                      .writes = {tracedDepth}}) {}

  Preparation prepare(const ModuleContext& context) override {
    return {.enabled = context.isRequired(tracedDepth) ||
                       (context.isRequired(hiZ) && context.renderQueue.hasGlass())};
  }

  void setup(ModuleContext& context) override {
    TextureHandle depth = context.blackboard.expect(sceneDepthAttachment);
    if (context.renderQueue.hasGlass()) {
      depth = context.graph.addPass("CopyDepth", [&](PassBuilder& pass) {
        pass.copyFrom(depth);
        const TextureHandle copy = pass.copyTo(
            pass.createTexture({.format = Format::Depth32Float, .label = tracedDepth.text}));
        pass.setExecute([depth, copy](PassContext& gpu) {
          gpu.copy(gpu.getTexture(depth), gpu.getTexture(copy));
        });
        return copy;
      });
      context.graph.setDomain(depth, "reversed Z");
      context.graph.addPass("GlassDepth", [&](PassBuilder& pass) {
        readLiveTextures(pass, context.draw);
        depth = pass.attach(depth);
        pass.setExecute([&context](PassContext& gpu) {
          SceneRenderer(context.draw, gpu).renderGlassDepth(context.renderQueue);
        });
      });
    }
    context.blackboard.set(tracedDepth, depth);
  }
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::transmissionDepthForSsr() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<TransmissionDepth>();
  return module;
}

}  // namespace weft
