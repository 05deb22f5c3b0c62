#pragma once

#include <cstdint>
#include <weft/scene/scene.hpp>

/// Ground truth for small, simple scenes, by brute force on the CPU. It shares no shading code with
/// the renderer. It knows opaque, untextured triangles, which block light from either side.
namespace weft::test {

struct TraceOptions {
  Size size{64, 64};
  std::uint32_t samples = 128;  ///< For each pixel.
  /// How often light may pass from one surface to another. With 0, only lights and the environment
  /// light a surface, and they cast shadows.
  std::uint32_t bounces = 3;
  float sunAngularRadius = 0;  ///< Of each directional light, in radians.
  /// Averages over each pixel, as an image of many samples does. Otherwise it takes the centre.
  bool antialiased = false;
  std::uint32_t seed = 0;
};

/// Linear radiance as RGBA32Float, with the environment where nothing is.
Image tracePaths(const Scene& scene, const Camera& camera, const TraceOptions& options = {});

/// The cosine-weighted share of directions with no surface within `radius` metres, in each colour
/// channel. The sky is 1.
Image traceOcclusion(const Scene& scene, const Camera& camera, float radius,
                     const TraceOptions& options = {});

}  // namespace weft::test
