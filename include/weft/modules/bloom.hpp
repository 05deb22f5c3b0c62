#pragma once

#include <memory>
#include <weft/pipeline/image_signals.hpp>
#include <weft/pipeline/render_module.hpp>

namespace weft {

enum class BloomFrom : std::uint8_t { Color, Emissive };

inline const Setting<bool> bloomEnabledSetting{"bloom.enabled", true, "Let bright light glow"};
inline const Setting<BloomFrom> bloomFromSetting{
    "bloom.from",
    BloomFrom::Color,
    {"color", "emissive"},
    "What glows: any colour above the threshold, or all that opaque surfaces emit"};
inline const Setting<double> bloomIntensitySetting{"bloom.intensity", 0.15, 0, 16,
                                                   "The share of the bright light that spreads"};
inline const Setting<double> bloomThresholdSetting{
    "bloom.threshold", 1.25, 0, 10000, "The exposed value above which a colour begins to glow"};
inline const Setting<double> bloomLimitSetting{
    "bloom.limit", 64, 1, 10000, "The exposed value above which nothing glows any stronger"};

namespace ForwardPlusModules {

/// "Bloom": blurs the bright parts of `sceneColor`, or `sceneEmissive`, and publishes `glow`.
const std::shared_ptr<RenderModule>& bloom();

}  // namespace ForwardPlusModules
}  // namespace weft
