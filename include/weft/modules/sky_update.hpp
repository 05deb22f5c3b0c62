#pragma once

#include <memory>
#include <weft/pipeline/render_module.hpp>

namespace weft::ForwardPlusModules {

/// "SkyUpdate": makes light of the environment's image or atmosphere when that changes, once for
/// all views. Publishes `environmentLight`, and `environmentSun`, `backdrop` and `sky` if there are
/// such.
const std::shared_ptr<RenderModule>& skyUpdate();

}  // namespace weft::ForwardPlusModules
