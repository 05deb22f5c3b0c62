#pragma once

#include <memory>
#include <weft/pipeline/anti_aliasing.hpp>
#include <weft/pipeline/render_module.hpp>

namespace weft::ForwardPlusModules {

/// "Fxaa": with aa=fxaa, smooths the edges of colour and of alpha in `presentedColor`, and then
/// dithers it.
const std::shared_ptr<RenderModule>& fxaa();

}  // namespace weft::ForwardPlusModules
