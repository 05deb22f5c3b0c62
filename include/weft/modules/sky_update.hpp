#pragma once

#include <memory>
#include <weft/pipeline/render_module.hpp>

namespace weft {

namespace ForwardPlusModules {

/// "SkyUpdate": prefilters the environment image when it changes, once for all views.
/// Publishes `environmentLight` and `backdrop`.
const std::shared_ptr<RenderModule>& skyUpdate();

}  // namespace ForwardPlusModules
}  // namespace weft
