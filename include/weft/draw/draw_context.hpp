#pragma once

#include <weft/draw/gpu_scene.hpp>
#include <weft/draw/view_uniforms.hpp>

namespace weft {

/// What one view draws in one frame. It lasts until that frame has been submitted.
struct DrawContext {
  const Device& device;
  const Scene& scene;
  const GpuScene& gpuScene;
  Camera camera{};
  Camera previousCamera{};  ///< Of the view's last successful frame; after a reset, `camera`.
  Size renderSize{};        ///< Of the scene's targets, and the graph's base size.
  Size outputSize{};
  /// Of scene colour: premultiplied, scene-linear radiance times `uniforms.preExposure`.
  Format colorFormat = Format::RGBA16Float;
  /// `uniforms.preExposure` over that of the view's last successful frame.
  float preExposureRatio = 1;
  /// For RenderQueue::cull. What is drawn with it from `camera` meets the scene's depth exactly.
  double detailTolerance = 0;
  /// As bound to `view`. The jitter is final once every module has been prepared.
  ViewUniforms uniforms{};
};

}  // namespace weft
