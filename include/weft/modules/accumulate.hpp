#pragma once

#include <memory>
#include <weft/pipeline/render_module.hpp>

namespace weft::ForwardPlusModules {

/// "Accumulate": jitters the samples of an offline image, and averages `sceneColor` over them in
/// 32 bits.
const std::shared_ptr<RenderModule>& accumulate();

}  // namespace weft::ForwardPlusModules
