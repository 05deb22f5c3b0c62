#pragma once

#include <weft/pipeline/module_context.hpp>

namespace weft {

/// Samples the opaque depth, and `tracedDepth`, which is the same if no module has added glass.
inline void readDepths(const ModuleContext& context, PassBuilder& pass) {
  using namespace FrameResources;
  const TextureHandle opaque = context.read(pass, sceneDepthAttachment);
  pass.sample(tracedDepth, context.blackboard.get(tracedDepth).value_or(opaque));
}

}  // namespace weft
