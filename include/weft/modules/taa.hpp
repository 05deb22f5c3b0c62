#pragma once

#include <memory>
#include <weft/pipeline/anti_aliasing.hpp>
#include <weft/pipeline/render_module.hpp>

namespace weft {

enum class VelocitySource : std::uint8_t { Stored, Reconstructed };

inline const Setting<VelocitySource> taaVelocitySourceSetting{
    "taa.velocity.source",
    VelocitySource::Reconstructed,
    {"stored", "reconstructed"},
    "Read the motionVector signal, or work velocity out from depth while only the camera moves"};

namespace ForwardPlusModules {

/// "TAA": jitters real-time frames, and blends `sceneColor` with its reprojected history at the
/// output size. It makes `taaHistory` and `taaRejection` on demand.
const std::shared_ptr<RenderModule>& taa();

/// "Upscale": brings `sceneColor` to the output size, if no module before it has.
const std::shared_ptr<RenderModule>& upscale();

}  // namespace ForwardPlusModules
}  // namespace weft
