#pragma once

#include <memory>
#include <weft/pipeline/render_module.hpp>

namespace weft::ForwardPlusModules {

/// "SceneColorGrab": while glass is in view, publishes the lit opaque scene and sky as
/// `refractionSource`. Without it, glass shows the environment.
const std::shared_ptr<RenderModule>& sceneColorGrab();

}  // namespace weft::ForwardPlusModules
