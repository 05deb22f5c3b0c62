#pragma once

#include <memory>
#include <weft/core/settings.hpp>
#include <weft/pipeline/render_module.hpp>

namespace weft {

enum class OpaquePath : std::uint8_t { Visibility, Forward };

inline const Setting<OpaquePath> opaquePathSetting{
    "opaque.path",
    OpaquePath::Visibility,
    {"visibility", "forward"},
    "Shade opaque surfaces in compute, or by drawing them again; an adapter without a primitive "
    "index always draws"};

namespace ForwardPlusModules {

/// "DepthPrepass": rasterises opaque and masked surfaces once. Publishes `sceneDepthAttachment`,
/// `visibleSurfaces`, and each signal that is asked for.
const std::shared_ptr<RenderModule>& depthPrepass();

}  // namespace ForwardPlusModules
}  // namespace weft
