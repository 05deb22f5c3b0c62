#pragma once

#include <weft/graph/graph.hpp>

namespace weft::bench {

/// A chain of image passes. Each samples the two results before it, has a uniform and a callback,
/// and stores to a new texture of one of three sizes.
inline void declareChain(Graph& graph, std::size_t passes) {
  graph.reset({1920, 1080});
  graph.setModule("Chain");
  TextureHandle newer;
  TextureHandle older;
  for (std::size_t index = 0; index < passes; ++index) {
    graph.addPass("Filter", [&](PassBuilder& pass) {
      if (newer) pass.sample("newer", newer);
      if (older) pass.sample("older", older);
      pass.setUniform("weights", vec4(static_cast<float>(index)));
      const dvec2 scale(1.0 / static_cast<double>(1 + index % 3));
      older = std::exchange(newer, pass.store("result", pass.createTexture({.scale = scale})));
      pass.setExecute([result = newer](PassContext&) { static_cast<void>(result); });
    });
  }
  graph.markOutput(newer);
}

}  // namespace weft::bench
