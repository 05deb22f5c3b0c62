#pragma once

#include "program_cache.hpp"

namespace weft::gpu {

/// A compute program that lacks only its pipeline, which takes the driver longest.
struct ComputeDraft {
  Program program;
  NativeShaderModule module;
  NativePipelineLayout layout;
  std::string entry;

  /// It may run on any thread. A failure goes to the device's open error scope.
  void link(WGPUDevice device);
};
ComputeDraft draftComputeProgram(DeviceState& device, const Shader& shader, Inquiry& inquiry);

/// These compose, compile and link, and throw ShaderInvalid with the place in the user's file.
Program buildComputeProgram(DeviceState& device, const Shader& shader, Inquiry& inquiry);
Program buildRenderProgram(DeviceState& device, const Shader& shader, Inquiry& inquiry,
                           const RenderState& state, const TargetFormats& targets);

}  // namespace weft::gpu
