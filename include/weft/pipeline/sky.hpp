#pragma once

#include <weft/core/math.hpp>
#include <weft/graph/handles.hpp>
#include <weft/pipeline/blackboard.hpp>

namespace weft {

/// `Atmosphere` in weft/atmosphere.wgsl, which describes each member.
struct AtmosphereUniforms {
  vec3 air{0};
  float haze = 0;
  vec3 ozone{0};
  float altitude = 0;
  vec3 groundAlbedo{0};
  float sunRadius = 0;
  vec4 toSun{0};
  vec4 tableScale{0};
};

/// An atmosphere as the view's camera sees it, for weft/atmosphere.wgsl.
struct SkyTables {
  AtmosphereUniforms uniforms{};
  TextureHandle transmittance{};
  TextureHandle skyView{};
  TextureHandle aerialPerspective{};  ///< Empty while nothing is far enough away to show it.
};

namespace FrameResources {

inline constexpr Key<SkyTables> sky{"sky"};

}  // namespace FrameResources
}  // namespace weft
