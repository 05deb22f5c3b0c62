#pragma once

#include <memory>
#include <weft/pipeline/image_signals.hpp>
#include <weft/pipeline/render_module.hpp>

namespace weft {

enum class ExposureMode : std::uint8_t { Manual, Auto, Physical };

inline const Setting<ExposureMode> exposureModeSetting{
    "exposure.mode",
    ExposureMode::Manual,
    {"manual", "auto", "physical"},
    "What exposure.ev is added to: nothing, a metered exposure, or a camera's"};
inline const Setting<double> exposureMinSetting{"exposure.min_ev", -24, -40, 40,
                                                "The fewest stops that the meter may choose"};
inline const Setting<double> exposureMaxSetting{"exposure.max_ev", 18, -40, 40,
                                                "The most stops that the meter may choose"};
inline const Setting<double> apertureSetting{"exposure.aperture", 16, 0.5, 256,
                                             "The physical camera's f-number"};
inline const Setting<double> shutterSetting{"exposure.shutter", 0.01, 1e-6, 3600,
                                            "The physical camera's shutter time in seconds"};
inline const Setting<double> isoSetting{"exposure.iso", 100, 1, 1e7,
                                        "The physical camera's sensitivity"};

namespace ForwardPlusModules {

/// "Exposure": publishes `exposure`. In auto mode it meters `sceneColor` on the GPU and adapts over
/// time; an offline image and the first frame after a reset are fully adapted.
const std::shared_ptr<RenderModule>& exposure();

}  // namespace ForwardPlusModules
}  // namespace weft
