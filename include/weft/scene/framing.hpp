#pragma once

#include <weft/scene/camera.hpp>
#include <weft/scene/scene.hpp>

namespace weft {

/// A view from the front, a little to the right and above, that the scene's vertices fill evenly.
/// A scene that is nearly flat along Z or X is seen face on, and a floor from higher up.
Camera framingCamera(const Scene& scene, double aspect, double yFov = 0.5);

/// The scene's first camera, else framingCamera().
Camera defaultCamera(const Scene& scene, double aspect);

}  // namespace weft
