#pragma once

#include <array>
#include <vector>

#include "program_cache.hpp"

namespace weft::gpu {

/// A RenderState as the parts of a pipeline descriptor, which point into this object.
struct NativeRenderState {
  NativeRenderState(const RenderState& state, const TargetFormats& targets);
  NativeRenderState(const NativeRenderState&) = delete;
  NativeRenderState& operator=(const NativeRenderState&) = delete;

  WGPUPrimitiveState primitive;
  WGPUDepthStencilState depth;
  WGPUBlendState blend;
  std::vector<WGPUColorTargetState> colors;
  std::array<WGPUVertexAttribute, 12> attributes{};
  std::vector<WGPUVertexBufferLayout> streams;
};

}  // namespace weft::gpu
