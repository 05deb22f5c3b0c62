#pragma once

#include <memory>
#include <weft/core/settings.hpp>
#include <weft/pipeline/render_module.hpp>

namespace weft {

/// More directional lights than this that cast shadows are refused with LimitExceeded.
inline constexpr int maxShadowedSuns = 16;
inline constexpr int maxShadowedLamps = 16;

inline const Setting<bool> shadowsEnabledSetting{"shadows.enabled", true,
                                                 "Let lights cast shadows"};
inline const Setting<int> shadowSizeSetting{
    "shadows.size", 2048, 64, 8192,
    "The side of the square of texels that a directional light's cascades share; unless it is set, "
    "an offline image may take more"};
inline const Setting<double> shadowDistanceSetting{
    "shadows.distance", 0, 0, 1e9,
    "Metres from the camera at which directional lights' shadows end; 0 covers the whole scene"};
inline const Setting<int> shadowLampsSetting{
    "shadows.lamps", 4, 0, maxShadowedLamps,
    "How many point and spot lights cast shadows, the most significant first"};

namespace ForwardPlusModules {

/// "ShadowMaps": draws cascades for directional lights, and maps for the chosen point and spot
/// lights, each only when its light or casters have changed. Publishes `shadowMaps` and
/// `shadowedLights` if any light casts.
const std::shared_ptr<RenderModule>& shadowMaps();

}  // namespace ForwardPlusModules
}  // namespace weft
