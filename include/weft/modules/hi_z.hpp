#pragma once

#include <memory>
#include <weft/pipeline/render_module.hpp>

namespace weft::ForwardPlusModules {

/// "HiZ": publishes `hiZ` while it is asked for, from `tracedDepth` if there is one and otherwise
/// from the scene's depth.
const std::shared_ptr<RenderModule>& hiZ();

}  // namespace weft::ForwardPlusModules
