#pragma once

#include <memory>
#include <weft/core/settings.hpp>
#include <weft/pipeline/render_module.hpp>

namespace weft {

bool isBackground(std::string_view text);

inline const Setting<std::string> backgroundSetting{
    "background", "environment", "environment, transparent, #rrggbb", isBackground,
    "What is behind the scene; a colour reaches the file unchanged"};

namespace ForwardPlusModules {

/// "SkyPass": draws the environment into `sceneColor` where no surface is, or publishes
/// `backgroundColor`.
const std::shared_ptr<RenderModule>& skyPass();

}  // namespace ForwardPlusModules
}  // namespace weft
