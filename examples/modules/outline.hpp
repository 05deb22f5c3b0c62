#pragma once

#include <weft/pipeline/module_context.hpp>

#include "samples_shaders.hpp"

namespace samples {

using namespace weft;
using namespace weft::FrameResources;

inline const Setting<bool> outlineEnabled{"outline.enabled", true, "Ink the edges of surfaces"};

/// Inks the pixels where depth jumps. Insert it after LightPass.
class Outline : public RenderModule {
 public:
  Outline()
      : RenderModule(
            {.type = "Outline", .reads = {{sceneColor}, {linearDepth}}, .writes = {sceneColor}}) {}

  Preparation prepare(const ModuleContext& context) override {
    return {.enabled = context.settings.get(outlineEnabled)};
  }

  void setup(ModuleContext& context) override {
    context.graph.addPass("Outline", [&](PassBuilder& pass) {
      context.read(pass, sceneColor);
      context.read(pass, linearDepth);
      pass.setUniform("threshold", 0.005F);
      context.shadeSceneColor(pass, shader_);
    });
  }

 private:
  Shader shader_{shaders::samples, "outline.wgsl"};
};

}  // namespace samples
