#pragma once

#include <weft/pipeline/module_context.hpp>

#include "samples_shaders.hpp"

namespace samples {

using namespace weft;
using namespace weft::FrameResources;

/// Shades opaque surfaces in flat bands. It replaces LightPass, and has the same reads and writes.
class Toon : public RenderModule {
 public:
  Toon()
      : RenderModule({.type = "Toon",
                      .reads = lightingReads({{visibleSurfaces}}),
                      .creates = {sceneColor}}) {}

  void setup(ModuleContext& context) override {
    context.graph.addPass("Toon", [&](PassBuilder& pass) {
      SurfaceOutput color{"color", pass.createTexture({.format = context.draw.colorFormat})};
      context.readLighting(pass);
      shadeSurfaces(pass, context.draw, context.blackboard.expect(visibleSurfaces), shader_,
                    {&color, 1});
      context.blackboard.set(sceneColor, color.texture);
    });
  }

 private:
  Shader shader_{shaders::samples, "toon.wgsl"};
};

}  // namespace samples
