#pragma once

#include "program_cache.hpp"

namespace weft::gpu {

/// These compose, compile and link, and throw ShaderInvalid with the place in the user's file.
Program buildComputeProgram(DeviceState& device, const Shader& shader, Inquiry& inquiry);
Program buildRenderProgram(DeviceState& device, const Shader& shader, Inquiry& inquiry,
                           const RenderState& state, const TargetFormats& targets);

}  // namespace weft::gpu
