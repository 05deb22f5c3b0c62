#pragma once

#include <cstdint>
#include <weft/core/math.hpp>

namespace weft {

/// What fills the uniforms of these names in an effect with no explicit layout. `resolution` is
/// filled too, with the target's size in pixels.
struct EffectInputs {
  double time = 0;  ///< Seconds.
  std::uint32_t frame = 0;
  /// Pixels from the bottom left, and then 1 while the left and the right button are held.
  vec4 mouse{0};
};

}  // namespace weft
