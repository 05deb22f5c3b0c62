#pragma once

#include <optional>
#include <span>
#include <weft/scene/scene.hpp>

namespace weft::app {

/// Until the longest of the clips repeats.
double loopDuration(const Scene& scene, std::span<const ClipState> clips);

/// A scene of points around all the space that `scene` passes through as the clips play, if
/// `plays`, and as it turns about its middle, if `turns`. A camera that frames it suits every
/// frame. Nothing if the scene as it stands will do. The scene must be posed by `clips`, and is
/// left so.
std::optional<Scene> sweptOutline(Scene& scene, std::span<const ClipState> clips, bool plays,
                                  bool turns);

}  // namespace weft::app
