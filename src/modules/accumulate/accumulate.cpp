#include <weft/frame/pixel_pass.hpp>
#include <weft/modules/accumulate.hpp>
#include <weft/pipeline/module_context.hpp>
#include <weft/pipeline/sampling.hpp>

#include "modules_shaders.hpp"

namespace weft {
namespace {

using FrameResources::sceneColor;

class Accumulate : public RenderModule {
 public:
  Accumulate()
      : RenderModule({.type = "Accumulate", .reads = {{sceneColor}}, .writes = {sceneColor}}) {}

  Preparation prepare(const ModuleContext& context) override {
    const FrameTime& frame = context.frame;
    return {.enabled = frame.sampleCount > 1,
            .jitter = samplePosition(frame.sample, frame.sampleCount)};
  }

  void setup(ModuleContext& context) override {
    const FrameTime& frame = context.frame;
    context.graph.addPass("Accumulate", [&](PassBuilder& pass) {
      const TextureDesc desc{.format = Format::RGBA32Float,
                             .size = context.graph.sizeOf(context.read(pass, sceneColor))};
      const TextureHandle before = context.history.importPreviousIfCompatible("accumulation", desc);
      if (before) pass.sample("sumSoFar", before);
      pass.setUniform("weight", 1.0F / static_cast<float>(frame.sampleCount));
      if (frame.isLastSample()) {
        context.shadeSceneColor(pass, shader_);
      } else {
        static_cast<void>(shadePixels(pass, context.draw.device, shader_,
                                      context.history.createNext("accumulation", desc)));
      }
    });
  }

 private:
  Shader shader_{shaders::modules, "accumulate/accumulate.wgsl"};
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::accumulate() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<Accumulate>();
  return module;
}

}  // namespace weft
