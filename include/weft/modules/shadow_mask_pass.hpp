#pragma once

#include <memory>
#include <weft/core/settings.hpp>
#include <weft/pipeline/render_module.hpp>

namespace weft {

inline const Setting<bool> contactShadowsSetting{
    "shadows.contact", true,
    "Trace the depth buffer for the small shadows that a map's texels are too coarse to hold"};

namespace ForwardPlusModules {

/// "ShadowMaskPass": filters every light's shadow for the visible opaque surfaces, adds contact
/// shadows, and publishes `shadowMask`. For one sun in real time, it adds no pass and leaves
/// both to lighting. Without it, lighting filters the maps itself.
const std::shared_ptr<RenderModule>& shadowMask();

}  // namespace ForwardPlusModules
}  // namespace weft
