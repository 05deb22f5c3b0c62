#pragma once

#include <array>
#include <weft/modules/shadow_maps.hpp>

#include "cascades.hpp"
#include "lamps.hpp"

namespace weft::shadows {

// These are as in weft/shadow_maps.wgsl, which describes each member.

inline constexpr std::uint32_t noLight = ~0U;
inline constexpr std::uint32_t environmentSunIndex = noLight - 1;

struct SunUniforms {
  std::array<vec4, 3> axes{};
  vec3 inverseDirection{0};
  float tangent = 0;
  vec4 castersEntry{0};
  vec4 castersExit{0};
  vec4 sceneExit{0};
  vec4 windowX{0};
  vec4 windowY{0};
  vec4 windowScale{0};
  vec4 centerX{0};
  vec4 centerY{0};
  vec4 texelsPerMetre{0};
  vec4 bottom{0};
  vec4 depthPerMetre{0};

  /// `origin` is the view's.
  static SunUniforms of(const Stage& stage, const Sun& sun, std::span<const Cascade> cascades,
                        std::uint32_t side, const dvec3& origin);
};

struct LampUniforms {
  std::array<vec4, 3> axes{};
  vec3 position{0};
  float strength = 0;
  float focalLength = 0;
  float radius = 0;
  vec2 depthCurve{0};
  std::uint32_t firstLayer = 0;
  std::uint32_t faces = 0;
  vec2 padding{0};

  static LampUniforms of(const Lamp& lamp, const PlacedLight& placed, std::uint32_t firstLayer,
                         std::uint32_t side, const dvec3& origin);
};

struct ShadowUniforms {
  std::array<std::uint32_t, maxShadowedSuns + maxShadowedLamps> lights{};
  vec4 fade{0, 0, 0, 1};
  std::uint32_t sunCount = 0;
  std::uint32_t lampCount = 0;
  std::uint32_t cascadeCount = 0;
  std::uint32_t mostRings = 0;
  float sunSide = 0;
  float lampSide = 0;
  float sunkPixels = 0;
  float padding = 0;
  std::array<SunUniforms, maxShadowedSuns> suns{};
  std::array<LampUniforms, maxShadowedLamps> lamps{};
};

}  // namespace weft::shadows
