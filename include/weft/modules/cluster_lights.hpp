#pragma once

#include <memory>
#include <weft/pipeline/render_module.hpp>

namespace weft::ForwardPlusModules {

/// "ClusterLights": finds the point and spot lights that reach each part of the view, and publishes
/// `lightClusters`. Without it every pixel visits every light, for the same picture.
const std::shared_ptr<RenderModule>& clusterLights();

/// "TileLights": narrows those down for each tile of opaque surfaces, and publishes `tileLights`.
/// It too changes only the speed.
const std::shared_ptr<RenderModule>& tileLights();

}  // namespace weft::ForwardPlusModules
