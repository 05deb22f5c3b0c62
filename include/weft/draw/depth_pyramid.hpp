#pragma once

#include <weft/graph/graph.hpp>

namespace weft {

struct DepthPyramidDesc {
  std::string_view label = "depth pyramid";
  /// The nearest depth serves ray marching, and the farthest serves occlusion tests.
  bool keepsNearest = true;
  /// A texel of mip m covers exactly the square of `1 << (firstShift + m)` pixels at its index.
  std::uint32_t firstShift = 1;
};

/// Adds the passes that reduce a depth texture to an R32Float mip chain. Its sides are padded to
/// powers of two with the edge's values, so that no pixel is lost at any size.
[[nodiscard]] TextureHandle addDepthPyramid(Graph& graph, TextureHandle depth,
                                            const DepthPyramidDesc& desc);

}  // namespace weft
