#include <weft/draw/occlusion_culler.hpp>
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
                                 sceneEmissive, sceneId, visibility, motionVector},
                      .creates = {sceneDepthAttachment, visibleSurfaces}}) {}

  void setup(ModuleContext& context) override {
    const DrawContext& draw = context.draw;
    Graph& graph = context.graph;
    const Capabilities& device = draw.device.capabilities();
    VisibleSurfaces surfaces{
        .depth = graph.createTexture(
            {.format = Format::Depth32Float, .label = sceneDepthAttachment.text}),
        .hasTriangles = context.settings.get(opaquePathSetting) == OpaquePath::Visibility &&
                        device.primitiveIndex};
    graph.setDomain(surfaces.depth, "reversed Z");
    if (surfaces.hasTriangles || signalsNeedRecords(context)) {
      surfaces.visibility =
          graph.createTexture({.format = draw.gpuScene.visibilityFormat(), .label = "visibility"});
      graph.setDomain(surfaces.visibility, "draw record and triangle");
    }

    // With fewer, the second pass costs more than it saves, and the CPU sorts them near to far.
    constexpr std::uint32_t fewestToOcclude = 256;
    if (context.settings.get(occlusionCullingSetting) && surfaces.hasTriangles &&
        device.indirectFirstInstance && draw.gpuScene.drawableCount() >= fewestToOcclude) {
      OcclusionCuller culler(graph, draw, context.history);
      rasterize(context, "Rasterize", culler.pickVisibleBefore(), surfaces);
      rasterize(context, "RasterizeNewlyVisible", culler.pickNewlyVisible(surfaces.depth),
                surfaces);
    } else {
      surfaces.queue = &context.renderQueue;
      rasterize(context, "Rasterize", std::nullopt, surfaces);
    }
    classifyTiles(graph, draw, surfaces);
    context.blackboard.set(sceneDepthAttachment, surfaces.depth);
    context.blackboard.set(visibleSurfaces, surfaces);
    if (surfaces.visibility) context.blackboard.set(visibility, surfaces.visibility);
    addSignals(context, surfaces);
  }

 private:
  /// Draws `picked`, or else the view's own queue.
  void rasterize(ModuleContext& context, std::string_view name, std::optional<IndirectQueue> picked,
                 VisibleSurfaces& surfaces) const {
    context.graph.addPass(name, [&](PassBuilder& pass) {
      readLiveTextures(pass, context.draw);
      if (picked) picked->declare(pass);
      surfaces.depth = pass.attach(surfaces.depth);
      if (surfaces.visibility) surfaces.visibility = pass.attach(surfaces.visibility);
      pass.setExecute(
          [&context, picked,
           shader = shader_.defineIf(surfaces.hasTriangles, "TRIANGLES")](PassContext& gpu) {
            SceneRenderer renderer(context.draw, gpu);
            if (picked) {
              renderer.renderIndirect(gpu.getBuffer(picked->records), gpu.getBuffer(picked->draws),
                                      shader);
            } else if (gpu.colorTargets() > 0) {
              renderer.render(context.renderQueue, SceneRenderer::Phase::Coverage, shader);
            } else {
              renderer.renderDepth(context.renderQueue);
            }
          });
    });
  }

  Shader shader_{shaders::modules, "depth_prepass/rasterize.wgsl"};
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::depthPrepass() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<DepthPrepass>();
  return module;
}

}  // namespace weft
