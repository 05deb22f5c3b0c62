#include <weft/draw/depth_pyramid.hpp>
#include <weft/modules/hi_z.hpp>
#include <weft/pipeline/module_context.hpp>

namespace weft {
namespace {

using namespace FrameResources;

class HiZ : public RenderModule {
 public:
  HiZ()
      : RenderModule(
            {.type = "HiZ",
             .reads = {{sceneDepthAttachment}, {.resource = tracedDepth, .optional = true}},
             .writes = {hiZ}}) {}

  Preparation prepare(const ModuleContext& context) override {
    return {.enabled = context.isRequired(hiZ)};
  }

  void setup(ModuleContext& context) override {
    Blackboard& blackboard = context.blackboard;
    const TextureHandle depth =
        blackboard.get(tracedDepth).value_or(blackboard.expect(sceneDepthAttachment));
    blackboard.set(hiZ, addDepthPyramid(context.graph, depth, {.label = hiZ.text}));
  }
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::hiZ() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<HiZ>();
  return module;
}

}  // namespace weft
