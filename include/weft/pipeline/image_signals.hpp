#pragma once

#include <weft/core/settings.hpp>
#include <weft/graph/pass_builder.hpp>
#include <weft/pipeline/blackboard.hpp>

namespace weft {

class ModuleContext;

inline const Setting<double> exposureEvSetting{"exposure.ev", 0, -40, 40,
                                               "Stops added, so the image is scaled by 2^ev"};

/// The factor from `sceneColor` to exposed colour, in which 0.18 is middle grey.
struct Exposure {
  float scale = 1;
  BufferHandle metered{};  ///< If it is set, its first float stands in place of `scale`.

  /// Radiance times 2^(stops + exposure.ev).
  static Exposure fixed(const ModuleContext& context, double stops = 0);
};

/// Binds `var<uniform> exposure: f32`, which is manual if no module has published one. The module's
/// own reads must include `exposure`, optionally.
void readExposure(const ModuleContext& context, PassBuilder& pass);

/// Light that has spread from the bright parts of the picture; see weft/glow.wgsl.
struct Glow {
  /// WGSL's `GlowShape`.
  struct Shape {
    float intensity = 1;
    float threshold = 0;  ///< In exposed colour, like `limit`.
    float limit = 0;      ///< 0 if the glow does not come from `sceneColor`.
  };

  TextureHandle image{};  ///< Exposed colour, of any size.
  Shape shape{};
};

/// What the values of `presentedColor` mean.
struct OutputEncoding {
  bool toneMapped = true;
  bool srgb = true;  ///< Otherwise linear.
  bool premultiplied = false;
};

namespace FrameResources {

inline constexpr Key<Exposure> exposure{"exposure"};
/// `array<u32, 64>`, in auto exposure: the weight of black pixels, and then of luminances in
/// `sceneColor` from 2^-24 to 2^16, in even steps of their logarithm.
inline constexpr Key<BufferHandle> exposureHistogram{"exposureHistogram"};
inline constexpr Key<Glow> glow{"glow"};
inline constexpr Key<OutputEncoding> outputEncoding{"outputEncoding"};
/// The argument of `dither` in weft/dither.wgsl, or 0 for none. A module that filters
/// `presentedColor` requires it: the picture then comes undithered, and that module must dither.
inline constexpr Key<float> ditherSteps{"ditherSteps"};

}  // namespace FrameResources
}  // namespace weft
