#include "view_command.hpp"

#include "stage.hpp"
#include "viewer.hpp"

namespace weft::viewer {

void runViewer(const app::SceneOptions& options) {
  app::PendingDevice device(options.device);
  const app::Screen screen = app::Window::screen();
  Viewer viewer(device.get(), options, screen);
  while (viewer.step()) {
  }
}

}  // namespace weft::viewer
