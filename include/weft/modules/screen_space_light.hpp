#pragma once

#include <memory>
#include <weft/core/settings.hpp>
#include <weft/graph/handles.hpp>
#include <weft/pipeline/render_module.hpp>

namespace weft {

inline const Setting<bool> ssrEnabledSetting{
    "ssr.enabled", false, "Reflect the surfaces on screen, in place of the environment they hide"};
inline const Setting<double> ssrMaxRoughnessSetting{
    "ssr.max_roughness", 0.7, 0.05, 1, "Surfaces this rough reflect only the environment"};
inline const Setting<double> ssrScaleSetting{"ssr.scale", 1, 0.125, 1,
                                             "Size of the reflections, over the render size"};
inline const Setting<bool> ssgiEnabledSetting{
    "ssgi.enabled", false, "Bounce diffuse light between the surfaces on screen"};
inline const Setting<double> ssgiScaleSetting{"ssgi.scale", 0.5, 0.125, 1,
                                              "Size of the bounced light, over the render size"};

/// The light that leaves each surface on screen, as far as it is known before LightPass.
struct ScreenRadiance {
  /// Fog-free and pre-exposed, with mips. It is premultiplied by an alpha that is 0 for the sky,
  /// and for surfaces that the last frame did not show.
  TextureHandle color{};
};

namespace FrameResources {

inline constexpr Key<ScreenRadiance> screenRadiance{"screenRadiance"};

}  // namespace FrameResources

namespace ForwardPlusModules {

/// "ScreenRadiance": publishes `screenRadiance` while it is asked for, by reprojecting what
/// SceneColorHistory kept. A frame that has no such history lights the scene an extra time.
const std::shared_ptr<RenderModule>& screenRadiance();

/// "SSR": marches `hiZ` along each surface's GGX lobe. Publishes `screenReflections`.
const std::shared_ptr<RenderModule>& ssr();

/// "SSGI": the same for the diffuse lobe. Publishes `screenIndirectLight`.
const std::shared_ptr<RenderModule>& ssgi();

/// "SceneColorHistory": while SSR or SSGI is on, keeps `sceneColorNoFog` for the next frame, with
/// glass added. It follows TransparentPass.
const std::shared_ptr<RenderModule>& sceneColorHistory();

}  // namespace ForwardPlusModules
}  // namespace weft
