#pragma once

#include <memory>
#include <weft/core/settings.hpp>
#include <weft/pipeline/render_module.hpp>

namespace weft {

bool isHexColor(std::string_view text);
bool isBackground(std::string_view text);

inline const Setting<std::string> backgroundSetting{
    "background", "environment", "environment, transparent, #rrggbb", isBackground,
    "What is behind the scene; a colour reaches the file unchanged"};

inline const Setting<bool> fogEnabledSetting{"fog.enabled", false,
                                             "Fog that thins with height, lit by sky and suns"};
inline const Setting<double> fogDensitySetting{"fog.density", 0.02, 0, 1e6,
                                               "Extinction for each metre, at fog.height"};
inline const Setting<double> fogHeightSetting{"fog.height", 0, -1e9, 1e9,
                                              "The y at which the fog has fog.density"};
inline const Setting<double> fogFalloffSetting{
    "fog.falloff", 10, 1e-6, 1e9, "Metres of height over which fog thins by a factor e"};
inline const Setting<std::string> fogColorSetting{"fog.color", "#ffffff", "#rrggbb", isHexColor,
                                                  "The share of light that fog scatters, in sRGB"};

namespace ForwardPlusModules {

/// "SkyPass": draws the environment into `sceneColor` where no surface is, or publishes
/// `backgroundColor`. It publishes the result as `sceneColorNoFog`, then adds height fog and aerial
/// perspective, and publishes `fog` for the surfaces that are drawn later.
const std::shared_ptr<RenderModule>& skyPass();

}  // namespace ForwardPlusModules
}  // namespace weft
