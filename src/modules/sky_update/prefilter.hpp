#pragma once

#include <weft/pipeline/module_context.hpp>

namespace weft {

struct CubeSource {
  std::uint64_t contents = 0;  ///< A hash of all that it depends on.
  std::uint32_t side = 256;
  bool smooth = false;  ///< It has no small, bright features, so fewer samples will do.
};

/// The renderer's prefiltered cube. `declare` gives prefilter.wgsl a panorama or a sky, and is
/// called only if the contents have changed.
TextureHandle prefilteredCube(ModuleContext& context, const CubeSource& source,
                              const LightingInput& declare);

}  // namespace weft
