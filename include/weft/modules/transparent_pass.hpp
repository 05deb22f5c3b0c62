#pragma once

#include <memory>
#include <weft/core/settings.hpp>
#include <weft/pipeline/render_module.hpp>

namespace weft {

enum class TransparentLayers : std::uint8_t { Inside, After };

inline const Setting<TransparentLayers> taaTransparentSetting{
    "taa.transparent",
    TransparentLayers::Inside,
    {"inside", "after"},
    "Draw transparent layers inside TAA's history, or after it, with no trails and hard edges"};

namespace ForwardPlusModules {

/// "TransparentPass": draws points, lines and blended surfaces over `sceneColor`, far to near.
const std::shared_ptr<RenderModule>& transparentPass();

/// "LateTransparentPass": draws them in its place when they are kept out of TAA's history,
/// unjittered and at the output size.
const std::shared_ptr<RenderModule>& lateTransparentPass();

}  // namespace ForwardPlusModules
}  // namespace weft
