#pragma once

#include <memory>
#include <weft/pipeline/render_module.hpp>

namespace weft::ForwardPlusModules {

/// "GPUPicking": answers the view's `picks` from the visibility buffer, and never waits for the
/// GPU.
const std::shared_ptr<RenderModule>& gpuPicking();

}  // namespace weft::ForwardPlusModules
