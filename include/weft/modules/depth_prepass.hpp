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

inline const Setting<bool> occlusionCullingSetting{
    "occlusion_culling.enabled", true,
    "Skip hidden objects, on the visibility path in scenes of 256 or more; the picture is the "
    "same"};

namespace ForwardPlusModules {

/// "DepthPrepass": rasterises opaque and masked surfaces once. Publishes `sceneDepthAttachment`,
/// `visibleSurfaces`, and each signal that is asked for.
const std::shared_ptr<RenderModule>& depthPrepass();

}  // namespace ForwardPlusModules
}  // namespace weft
