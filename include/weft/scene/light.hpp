#pragma once

#include <cstdint>
#include <numbers>
#include <weft/core/math.hpp>

namespace weft {

enum class LightType : std::uint8_t { Directional, Point, Spot };

/// As in KHR_lights_punctual. It sits at its node and shines along the node's -Z.
struct Light {
  LightType type = LightType::Point;
  vec3 color{1};
  float intensity = 1;  ///< Lux for a directional light, else candela.
  float range = 0;      ///< Metres at which it has faded to nothing; 0 for no limit.
  float innerConeAngle = 0;
  float outerConeAngle = std::numbers::pi_v<float> / 4;
  bool castsShadows = true;
  // These two soften shadows, and do nothing else.
  float angularRadius = 0.00465F;  ///< Of a directional light, in radians; by default the sun's.
  float radius = 0;                ///< Of a point or spot light, in metres.
};

}  // namespace weft
