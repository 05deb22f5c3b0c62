#include <weft/draw/detail_levels.hpp>
#include <weft/draw/occlusion_culler.hpp>
#include <weft/draw/scene_renderer.hpp>
#include <weft/modules/depth_prepass.hpp>
#include <weft/pipeline/module_context.hpp>

#include "modules_shaders.hpp"
#include "signals.hpp"

namespace weft {
namespace {

using namespace FrameResources;
using Phase = SceneRenderer::Phase;

struct RasterPass {
  std::string_view name = "Rasterize";
  std::optional<IndirectQueue> picked{};  ///< Without it, the surfaces' queue is drawn.
};

class DepthPrepass : public RenderModule {
 public:
  DepthPrepass()
      : RenderModule({.type = "DepthPrepass",
                      .writes = {linearDepth, sceneNormal, sceneRoughness, sceneAlbedo,
                                 sceneEmissive, sceneId, visibility, motionVector, quadMotion},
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

    cullAndRasterize(context, surfaces);
    classifyTiles(graph, draw, surfaces);
    context.blackboard.set(sceneDepthAttachment, surfaces.depth);
    context.blackboard.set(visibleSurfaces, surfaces);
    if (surfaces.visibility) context.blackboard.set(visibility, surfaces.visibility);
    addSignals(context, surfaces);
  }

 private:
  void cullAndRasterize(ModuleContext& context, VisibleSurfaces& surfaces) const {
    const DrawContext& draw = context.draw;
    const double tolerance = draw.detailTolerance;
    if (tolerance > 0 && context.settings.get(detailWaitSetting)) awaitDetailLevels(draw.gpuScene);

    if (!surfaces.hasTriangles || !cullsOnGpu(draw)) {
      surfaces.queue = &context.renderQueue;
      rasterize(context, {}, surfaces);
    } else if (context.settings.get(occlusionCullingSetting)) {
      OcclusionCuller culler(context.graph, draw, context.history, tolerance);
      rasterize(context, {.picked = culler.pickVisibleBefore()}, surfaces);
      rasterize(context, {"RasterizeNewlyVisible", culler.pickNewlyVisible(surfaces.depth)},
                surfaces);
    } else {
      const IndirectQueue picked =
          pickInFrustum(context.graph, draw, draw.camera, draw.renderSize, tolerance);
      rasterize(context, {.picked = picked}, surfaces);
    }
  }

  void rasterize(ModuleContext& context, const RasterPass& desc, VisibleSurfaces& surfaces) const {
    const auto drawSurfaces = [&context, desc, queue = surfaces.queue,
                               phase = surfaces.hasTriangles ? Phase::Visibility : Phase::Coverage,
                               shader = shader_.defineIf(surfaces.hasTriangles, "TRIANGLES")](
                                  PassContext& gpu) {
      SceneRenderer renderer(context.draw, gpu);
      if (desc.picked) {
        renderer.renderIndirect(gpu.getBuffer(desc.picked->records),
                                gpu.getBuffer(desc.picked->draws), shader, phase);
      } else {
        renderer.render(*queue, phase, gpu.colorTargets() > 0 ? shader : renderer.depthShader());
      }
    };
    context.graph.addPass(desc.name, [&](PassBuilder& pass) {
      readLiveTextures(pass, context.draw);
      if (desc.picked) desc.picked->declare(pass);
      surfaces.depth = pass.attach(surfaces.depth);
      if (surfaces.visibility) surfaces.visibility = pass.attach(surfaces.visibility);
      pass.setExecute(drawSurfaces);
    });
  }

  Shader shader_{shaders::modules, "depth_prepass/rasterize.wgsl"};
};

}  // namespace

double detailErrorOf(const ModuleContext& context) {
  const DrawContext& draw = context.draw;
  return hasDetailLevels(draw.gpuScene) ? draw.detailTolerance * draw.outputSize.height : 0;
}

const std::shared_ptr<RenderModule>& ForwardPlusModules::depthPrepass() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<DepthPrepass>();
  return module;
}

}  // namespace weft
