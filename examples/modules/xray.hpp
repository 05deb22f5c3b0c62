#pragma once

#include <weft/draw/scene_renderer.hpp>
#include <weft/pipeline/module_context.hpp>

#include "samples_shaders.hpp"

namespace samples {

using namespace weft;
using namespace weft::FrameResources;

/// Shows the nodes with one ID through whatever hides them. Insert it after SkyPass.
class XRay : public RenderModule {
 public:
  XRay(std::uint32_t id, vec3 color)
      : RenderModule({.type = "XRay",
                      .reads = {{sceneColor}, {sceneDepthAttachment}, {sceneId}},
                      .writes = {sceneColor}}),
        highlight_{color, id} {}

  void setup(ModuleContext& context) override {
    Blackboard& blackboard = context.blackboard;
    context.graph.addPass("XRay", [&](PassBuilder& pass) {
      readLiveTextures(pass, context.draw);
      context.read(pass, sceneId);
      pass.setUniform("highlight", highlight_);
      pass.testDepth(blackboard.expect(sceneDepthAttachment));
      blackboard.set(sceneColor, pass.attach(blackboard.expect(sceneColor)));
      pass.setExecute([this, &draw = context.draw](PassContext& gpu) {
        SceneRenderer renderer(draw, gpu);
        const RenderQueue& queue = renderer.cull(draw.camera, [&](const Drawable& drawable) {
          return draw.scene.node(drawable.node).id == highlight_.id;
        });
        renderer.render(queue, SceneRenderer::Phase::Opaque, shader_,
                        {.depthTest = DepthTest::Farther, .blend = Blend::premultiplied()});
      });
    });
  }

 private:
  /// As in xray.wgsl.
  struct Highlight {
    vec3 color;
    std::uint32_t id;
  };

  Highlight highlight_;
  Shader shader_{shaders::samples, "xray.wgsl"};
};

}  // namespace samples
