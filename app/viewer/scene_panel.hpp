#pragma once

#include "reloader.hpp"
#include "session.hpp"

namespace weft::viewer {

/// The choices of camera, light, variant and clip, what is selected, and the controls.
void drawScenePanel(Session& session, Reloader& reloader);

}  // namespace weft::viewer
