#pragma once

#include <weft/core/settings.hpp>
#include <weft/graph/handles.hpp>
#include <weft/pipeline/blackboard.hpp>

namespace weft {

enum class AntiAliasing : std::uint8_t { Taa, Fxaa, None };

inline const Setting<AntiAliasing> antiAliasingSetting{
    "aa",
    AntiAliasing::Taa,
    {"taa", "fxaa", "none"},
    "How edges are smoothed; an offline image averages its samples in place of taa"};

namespace FrameResources {

// What TAA did, at the output size. Each exists only while an enabled module requires it.

/// The last frame's colour, reprojected and not yet clipped, in the units of `sceneColor`.
inline constexpr Key<TextureHandle> taaHistory{"taaHistory"};
/// From 0 to 1. Red: history was dropped. Green: how far its colour was clipped. Blue: the new
/// frame's share of the result.
inline constexpr Key<TextureHandle> taaRejection{"taaRejection"};

}  // namespace FrameResources
}  // namespace weft
