#pragma once

#include <memory>
#include <weft/pipeline/render_module.hpp>

namespace weft::ForwardPlusModules {

/// "SSSProfile": publishes `subsurfaceProfile` while it is asked for, from the visibility buffer.
const std::shared_ptr<RenderModule>& sssProfile();

/// "SubsurfaceDiffusion": spreads the diffuse light of materials with Subsurface across the screen.
const std::shared_ptr<RenderModule>& subsurfaceDiffusion();

}  // namespace weft::ForwardPlusModules
