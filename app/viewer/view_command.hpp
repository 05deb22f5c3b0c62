#pragma once

#include "options.hpp"

namespace weft::viewer {

/// `weft view`: returns when the window is closed. `options.size` is the picture's.
void runViewer(const app::SceneOptions& options);

}  // namespace weft::viewer
