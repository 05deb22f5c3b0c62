#pragma once

#include <memory>
#include <weft/pipeline/render_module.hpp>

namespace weft::ForwardPlusModules {

/// "LightPass": shades the visible opaque surfaces, and creates `sceneColor`.
const std::shared_ptr<RenderModule>& lightPass();

}  // namespace weft::ForwardPlusModules
