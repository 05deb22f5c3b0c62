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

inline const Setting<double> detailErrorSetting{
    "detail.error", 0.5, 0, 16,
    "Pixels by which a simplified mesh may move an outline, a highlight or a texture in real-time "
    "frames; 0 draws the meshes themselves, as offline images always do"};

inline const Setting<bool> detailWaitSetting{
    "detail.wait", false,
    "Make the second real-time frame wait for the simplified meshes, so that no frame depends on "
    "how fast other threads make them"};

/// The output pixels by which this frame's surfaces may be off: `detail.error`, or 0 in an offline
/// image and while no mesh has been simplified.
[[nodiscard]] double detailErrorOf(const ModuleContext& context);

namespace ForwardPlusModules {

/// "DepthPrepass": rasterises opaque and masked surfaces once. Publishes `sceneDepthAttachment`,
/// `visibleSurfaces`, and each signal that is asked for.
const std::shared_ptr<RenderModule>& depthPrepass();

}  // namespace ForwardPlusModules
}  // namespace weft
