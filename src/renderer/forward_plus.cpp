#include <weft/renderer/forward_plus.hpp>

namespace weft {

std::shared_ptr<RenderPipeline> createForwardPlusPipeline() {
  using namespace ForwardPlusModules;
  auto pipeline = std::make_shared<RenderPipeline>();
  for (const RenderPipeline::Module& module :
       {// What is known before shading.
        skyUpdate(), clusterLights(), gpuPicking(), shadowMaps(), depthPrepass(), tileLights(),
        shadowMask(), transmissionDepthForSsr(), hiZ(), sssProfile(), reactiveMaskPass(),
        ambientOcclusion(), screenRadiance(), ssr(), ssgi(),
        // The scene's colour.
        lightPass(), subsurfaceDiffusion(), skyPass(), sceneColorGrab(), transparentPass(),
        sceneColorHistory(), debugLines(),
        // From samples to a picture.
        accumulate(), taa(), upscale(), lateTransparentPass(), exposure(), bloom(), compositeTail(),
        fxaa(), signalView()}) {
    pipeline->append(module);
  }
  return pipeline;
}

const std::shared_ptr<const RenderPipeline>& defaultForwardPlusPipeline() {
  static const std::shared_ptr<const RenderPipeline> pipeline = createForwardPlusPipeline();
  return pipeline;
}

}  // namespace weft
