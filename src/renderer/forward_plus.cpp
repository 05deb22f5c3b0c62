#include <weft/renderer/forward_plus.hpp>

namespace weft {

std::shared_ptr<RenderPipeline> createForwardPlusPipeline() {
  using namespace ForwardPlusModules;
  auto pipeline = std::make_shared<RenderPipeline>();
  pipeline->append(skyUpdate());
  pipeline->append(clusterLights());
  pipeline->append(depthPrepass());
  pipeline->append(transmissionDepthForSsr());
  pipeline->append(hiZ());
  pipeline->append(sssProfile());
  pipeline->append(lightPass());
  pipeline->append(subsurfaceDiffusion());
  pipeline->append(skyPass());
  pipeline->append(sceneColorGrab());
  pipeline->append(transparentPass());
  pipeline->append(debugLines());
  pipeline->append(accumulate());
  pipeline->append(compositeTail());
  return pipeline;
}

const std::shared_ptr<const RenderPipeline>& defaultForwardPlusPipeline() {
  static const std::shared_ptr<const RenderPipeline> pipeline = createForwardPlusPipeline();
  return pipeline;
}

}  // namespace weft
