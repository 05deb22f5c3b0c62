#include <numeric>
#include <weft/frame/pixel_pass.hpp>
#include <weft/modules/accumulate.hpp>
#include <weft/pipeline/module_context.hpp>

#include "modules_shaders.hpp"

namespace weft {
namespace {

using FrameResources::sceneColor;

/// A point of a rank-1 lattice, which has one sample in each row and column of the pixel and so
/// gives edges of every direction all their shades.
vec2 samplePosition(std::uint32_t index, std::uint32_t count) {
  auto stride = static_cast<std::uint64_t>(count * 0.382);
  while (std::gcd(stride, count) != 1) ++stride;
  return (vec2(index, index * stride % count) + 0.5F) / static_cast<float>(count) - 0.5F;
}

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
