#pragma once

#include <cstdint>
#include <weft/core/math.hpp>
#include <weft/scene/camera.hpp>

namespace weft {

/// A position in double precision as two floats, whose sum it is.
struct SplitPosition {
  vec3 high{0};
  vec3 low{0};

  explicit SplitPosition(const dvec3& position);
};

/// WGSL's `view`, in weft/view.wgsl, which describes each member. "World" positions in shaders
/// are relative to the view's origin, its camera's position.
struct ViewUniforms {
  mat4 clipFromWorld{1};
  mat4 viewFromWorld{1};
  mat4 previousClipFromWorld{1};
  vec4 unprojection{0};
  vec4 depthCurve{0};
  vec3 originHigh{0};
  float preExposure = 1;
  vec3 originLow{0};
  float gradientScale = 1;
  vec3 eye{0};
  std::uint32_t orthographic = 0;
  vec2 size{1};
  vec2 jitter{0};
  float time = 0;
  float deltaTime = 0;
  std::uint32_t frame = 0;
  std::uint32_t triangleBits = 0;

  /// Sets the members that depend on the camera, with no motion. `pixelJitter` is where in each
  /// pixel to sample, from its centre, with +Y down.
  void setCamera(const Camera& camera, const dvec3& origin, Size target,
                 vec2 pixelJitter = vec2(0));
};

/// Unjittered, for positions relative to `origin`.
dmat4 clipFromWorld(const Camera& camera, double aspect, const dvec3& origin);

}  // namespace weft
