#pragma once

#include <memory>
#include <weft/core/settings.hpp>
#include <weft/pipeline/render_module.hpp>

namespace weft {

enum class NormalSource : std::uint8_t { Depth, Stored };

inline const Setting<bool> aoEnabledSetting{"ao.enabled", true,
                                            "Darken indirect light where nearby surfaces block it"};
inline const Setting<double> aoRadiusSetting{
    "ao.radius", 0, 0, 1e9,
    "Metres within which surfaces block light; 0 takes it from the scene's size"};
inline const Setting<double> aoScaleSetting{"ao.scale", 0.5, 0.125, 1,
                                            "Size of the occlusion signal, over the render size"};
inline const Setting<NormalSource> aoNormalsSetting{
    "ao.normals.source",
    NormalSource::Depth,
    {"depth", "stored"},
    "Reconstruct normals from depth, or have the shading normals stored, with their normal maps"};

namespace ForwardPlusModules {

/// "AmbientOcclusion": searches the depth buffer for horizons (GTAO). Publishes `ambientOcclusion`
/// for LightPass, and `occlusionImage` if it is asked for.
const std::shared_ptr<RenderModule>& ambientOcclusion();

}  // namespace ForwardPlusModules
}  // namespace weft
