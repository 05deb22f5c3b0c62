#include <weft/draw/scene_renderer.hpp>
#include <weft/modules/transparent_pass.hpp>
#include <weft/pipeline/module_context.hpp>

namespace weft {
namespace {

using namespace FrameResources;

class TransparentPass : public RenderModule {
 public:
  TransparentPass()
      : RenderModule({.type = "TransparentPass",
                      .reads = lightingReads({{sceneColor}, {sceneDepthAttachment}}),
                      .writes = {sceneColor, sceneDepthAttachment}}) {}

  Preparation prepare(const ModuleContext& context) override {
    return {.enabled = !context.renderQueue.transparent().empty()};
  }

  void setup(ModuleContext& context) override {
    Blackboard& blackboard = context.blackboard;
    context.graph.addPass("Transparent", [&](PassBuilder& pass) {
      context.readLighting(pass);
      blackboard.set(sceneColor, pass.attach(blackboard.expect(sceneColor)));
      // Opaque points and lines write depth.
      blackboard.set(sceneDepthAttachment, pass.attach(blackboard.expect(sceneDepthAttachment)));
      pass.setExecute([&context](PassContext& gpu) {
        SceneRenderer(context.draw, gpu).renderTransparent(context.renderQueue);
      });
    });
  }
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::transparentPass() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<TransparentPass>();
  return module;
}

}  // namespace weft
