#pragma once

#include <glm/geometric.hpp>
#include <weft/draw/draw_context.hpp>
#include <weft/graph/handles.hpp>
#include <weft/pipeline/blackboard.hpp>

namespace weft {

/// For weft/reprojection.wgsl.
inline vec4 previousDepthPlane(const DrawContext& draw) {
  const dvec3 forward = -draw.previousCamera.orientation()[2];
  return {forward, glm::dot(forward, draw.camera.position() - draw.previousCamera.position())};
}

namespace FrameResources {

/// Ambient visibility in red, at the render size: 1 is open, and so is the sky. It exists only
/// while an enabled module reads or requires it.
inline constexpr Key<TextureHandle> occlusionImage{"occlusionImage"};

}  // namespace FrameResources
}  // namespace weft
