#pragma once

#include <memory>
#include <weft/core/settings.hpp>
#include <weft/pipeline/render_module.hpp>

namespace weft {

enum class ShownSignal : std::uint8_t {
  None,
  Ao,
  Bloom,
  Velocity,
  History,
  Rejection,
  Histogram,
  Depth,
  Normal,
  Roughness,
  Albedo,
  Emissive,
  Id,
};

inline const Setting<ShownSignal> showSetting{
    "show",
    ShownSignal::None,
    {"none", "ao", "bloom", "velocity", "history", "rejection", "histogram", "depth", "normal",
     "roughness", "albedo", "emissive", "id"},
    "A signal to look at in place of the picture"};

namespace ForwardPlusModules {

/// "SignalView": requires the signal that `show` names, and replaces `presentedColor` with a
/// picture of it. Throws InvalidConfiguration if the signal's effect is off.
const std::shared_ptr<RenderModule>& signalView();

}  // namespace ForwardPlusModules
}  // namespace weft
