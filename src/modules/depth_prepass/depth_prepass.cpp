#include <weft/draw/scene_renderer.hpp>
#include <weft/modules/depth_prepass.hpp>
#include <weft/pipeline/module_context.hpp>

#include "modules_shaders.hpp"
#include "signals.hpp"

namespace weft {
namespace {

using namespace FrameResources;

class DepthPrepass : public RenderModule {
 public:
  DepthPrepass()
      : RenderModule({.type = "DepthPrepass",
                      .writes = {linearDepth, sceneNormal, sceneRoughness, sceneAlbedo,
                                 sceneEmissive, sceneId, motionVector},
                      .creates = {sceneDepthAttachment, visibleSurfaces}}) {}

  void setup(ModuleContext& context) override {
    const DrawContext& draw = context.draw;
    VisibleSurfaces surfaces{
        .hasTriangles = context.settings.get(opaquePathSetting) == OpaquePath::Visibility &&
                        draw.device.capabilities().primitiveIndex,
        .queue = &context.renderQueue};
    const bool namesRecords = surfaces.hasTriangles || signalsNeedRecords(context);

    context.graph.addPass("Rasterize", [&](PassBuilder& pass) {
      readLiveTextures(pass, draw);
      surfaces.depth = pass.attach(
          pass.createTexture({.format = Format::Depth32Float, .label = sceneDepthAttachment.text}));
      context.graph.setDomain(surfaces.depth, "reversed Z");
      if (!namesRecords) {
        pass.setExecute([&context](PassContext& gpu) {
          SceneRenderer(context.draw, gpu).renderDepth(context.renderQueue);
        });
        return;
      }
      surfaces.visibility = pass.attach(
          pass.createTexture({.format = draw.gpuScene.visibilityFormat(), .label = "visibility"}));
      context.graph.setDomain(surfaces.visibility, "draw record and triangle");
      pass.setExecute([&context, shader = shader_.defineIf(surfaces.hasTriangles, "TRIANGLES")](
                          PassContext& gpu) {
        SceneRenderer(context.draw, gpu)
            .render(context.renderQueue, SceneRenderer::Phase::Coverage, shader);
      });
    });
    classifyTiles(context.graph, draw, surfaces);
    context.blackboard.set(sceneDepthAttachment, surfaces.depth);
    context.blackboard.set(visibleSurfaces, surfaces);
    addSignals(context, surfaces);
  }

 private:
  Shader shader_{shaders::modules, "depth_prepass/rasterize.wgsl"};
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::depthPrepass() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<DepthPrepass>();
  return module;
}

}  // namespace weft
