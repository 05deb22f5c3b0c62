#pragma once

#include <memory>
#include <weft/pipeline/render_module.hpp>

namespace weft::ForwardPlusModules {

/// "TransmissionDepthForSSR": while glass is in view and rays are marched, publishes `tracedDepth`,
/// so that reflections see the glass.
const std::shared_ptr<RenderModule>& transmissionDepthForSsr();

}  // namespace weft::ForwardPlusModules
