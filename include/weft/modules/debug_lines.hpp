#pragma once

#include <memory>
#include <weft/pipeline/render_module.hpp>

namespace weft::ForwardPlusModules {

/// "DebugLines": draws Scene::debugLines into `sceneColor`, antialiased and with round ends.
const std::shared_ptr<RenderModule>& debugLines();

}  // namespace weft::ForwardPlusModules
