#pragma once

#include <cstdint>
#include <weft/pipeline/blackboard.hpp>

namespace weft {

/// How many lights of each kind have maps in `shadowMaps`. In WGSL each has a slot, suns first.
struct ShadowedLights {
  std::uint32_t suns = 0;   ///< Directional lights, and the environment's sun.
  std::uint32_t lamps = 0;  ///< Point and spot lights.
};

namespace FrameResources {

inline constexpr Key<ShadowedLights> shadowedLights{"shadowedLights"};

}  // namespace FrameResources
}  // namespace weft
