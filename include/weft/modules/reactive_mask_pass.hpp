#pragma once

#include <memory>
#include <weft/pipeline/reactive_mask.hpp>
#include <weft/pipeline/render_module.hpp>

namespace weft::ForwardPlusModules {

/// "ReactiveMaskPass": draws `rejectedRegions` into `reactiveMask`, a pixel wider than they are.
/// Without it, a reset of a region is one of the whole frame.
const std::shared_ptr<RenderModule>& reactiveMaskPass();

}  // namespace weft::ForwardPlusModules
