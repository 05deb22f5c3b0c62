#pragma once

#include <cmath>
#include <weft/frame/pixel_pass.hpp>
#include <weft/pipeline/module_context.hpp>

#include "samples_shaders.hpp"

namespace samples {

using namespace weft;
using namespace weft::FrameResources;

/// Lets bright things leave a trail. Insert it before CompositeTail.
class Trails : public RenderModule {
 public:
  /// A trail loses half its brightness in `halfLife` seconds.
  explicit Trails(double halfLife)
      : RenderModule({.type = "Trails", .reads = {{sceneColor}}, .writes = {sceneColor}}),
        halfLife_(halfLife) {}

  Preparation prepare(const ModuleContext& context) override {
    return {.enabled = !context.frame.offline};
  }

  void setup(ModuleContext& context) override {
    // The units of sceneColor may change between frames, so the trail's own are remembered.
    const float units = context.draw.uniforms.preExposure;
    auto& trailUnits = context.history.state<float>("trails.units");
    context.history.onCommit([&trailUnits, units] { trailUnits = units; });

    context.graph.addPass("Trails", [&](PassBuilder& pass) {
      const TextureDesc desc{.size = context.graph.sizeOf(context.read(pass, sceneColor))};
      if (const auto previous = context.history.importPreviousIfCompatible("trails", desc)) {
        const double kept = std::exp2(-std::abs(context.frame.deltaTime) / halfLife_);
        pass.sample("previous", previous);
        pass.setUniform("fade", static_cast<float>(kept) * units / trailUnits);
      }
      const TextureHandle next = context.history.createNext("trails", desc);
      context.blackboard.set(sceneColor, shadePixels(pass, context.draw.device, shader_, next));
    });
  }

 private:
  double halfLife_;
  Shader shader_{shaders::samples, "trails.wgsl"};
};

}  // namespace samples
