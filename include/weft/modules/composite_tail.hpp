#pragma once

#include <memory>
#include <weft/core/settings.hpp>
#include <weft/pipeline/render_module.hpp>

namespace weft {

enum class ToneMap : std::uint8_t { Neutral, Agx, Aces, Reinhard, None };

inline const Setting<ToneMap> toneMapSetting{
    "tonemap",
    ToneMap::Neutral,
    {"neutral", "agx", "aces", "reinhard", "none"},
    "The curve from scene to display; neutral is Khronos PBR Neutral"};
inline const Setting<double> exposureEvSetting{"exposure.ev", 0, -40, 40,
                                               "Stops added, so the image is scaled by 2^ev"};
inline const Setting<bool> ditherSetting{"dither", true,
                                         "Add under half a step of noise, against banding"};

namespace ForwardPlusModules {

/// "CompositeTail": exposes, tone maps, encodes and dithers `sceneColor` in one pass, and creates
/// `presentedColor`. A float target gets the exposed, scene-linear, premultiplied colour.
const std::shared_ptr<RenderModule>& compositeTail();

}  // namespace ForwardPlusModules
}  // namespace weft
