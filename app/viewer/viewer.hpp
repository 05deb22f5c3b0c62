#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "layout.hpp"
#include "window.hpp"

namespace weft::viewer {

/// A session in a window.
class Viewer {
 public:
  /// Throws if a file is broken, or there can be no window.
  Viewer(const Device& device, const app::SceneOptions& options, const app::Screen& screen);

  /// Handles events and saved files, and draws what they have changed. If the last step changed
  /// nothing, it first sleeps until there is an event, or files are due to be looked at. Returns
  /// false once the user has quit.
  bool step();

  [[nodiscard]] Session& session() { return session_; }

 private:
  using Clock = std::chrono::steady_clock;

  bool takeEvents();
  /// Returns whether the window has changed. A lost device is tried again in each step.
  bool draw(double elapsed);
  [[nodiscard]] UiDrawing layOut(double elapsed);
  /// Returns false, having done nothing, if the window shows that already.
  bool show(UiDrawing drawing);

  std::string title_ = "Weft";
  Session session_;
  Reloader reloader_;
  Ui ui_;
  Layout layout_;
  app::Window window_;

  // The window has a view of its own, whose one module is the UI.
  Renderer uiRenderer_;
  Scene nothing_;
  View uiView_;
  std::shared_ptr<UiModule> uiModule_ = std::make_shared<UiModule>();
  std::optional<std::uint64_t> shownAt_;  ///< The device's last submission, unless damaged since.

  bool busy_ = true;
  Clock::time_point lastStep_ = Clock::now();
  Clock::time_point lastPoll_ = lastStep_;
  Clock::time_point lastEvent_ = lastStep_;
  Clock::duration frameTime_{};  ///< Of the last step that drew the scene.
};

}  // namespace weft::viewer
