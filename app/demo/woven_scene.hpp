#pragma once

#include <weft/scene/scene.hpp>

namespace weft::demo {

/// A band of plain weave rolling over a floor, its gold weft still running to the ball. The scene
/// has its lights and one camera.
Scene wovenScene();

}  // namespace weft::demo
