#pragma once

#include <memory>
#include <weft/pipeline/render_module.hpp>

namespace weft {

namespace ForwardPlusModules {

/// "TransparentPass": draws points, lines and blended surfaces over `sceneColor`, far to near.
const std::shared_ptr<RenderModule>& transparentPass();

}  // namespace ForwardPlusModules
}  // namespace weft
