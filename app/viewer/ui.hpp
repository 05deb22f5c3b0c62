#pragma once

#include <imgui.h>

#include <deque>

#include "ui_module.hpp"
#include "window.hpp"

namespace weft::viewer {

/// Dear ImGui, from a window's events to a drawing. It works in the display's own pixels. There is
/// one at a time.
class Ui {
 public:
  Ui(const Device& device, float scale);
  Ui(const Ui&) = delete;
  Ui& operator=(const Ui&) = delete;
  ~Ui();

  static void useClipboardOf(app::Window& window);

  void post(app::WindowEvent event) { events_.push_back(std::move(event)); }
  /// ImGui sees one state of the buttons in a frame, so a quick click takes several frames.
  [[nodiscard]] bool hasInputLeft() const { return !events_.empty(); }

  void begin(Size size, double seconds);
  /// For this frame's draw lists.
  [[nodiscard]] ImTextureID imageOf(const Texture& texture, Filter filter);
  [[nodiscard]] UiDrawing end();
  /// In place of `end`, after an exception. It does nothing between frames.
  void abandonFrame();

 private:
  void takeInput();

  struct Source {
    Texture texture;
    Filter filter;
  };

  ImGuiContext* context_;
  std::deque<Source> images_;
  Source font_;
  std::deque<app::WindowEvent> events_;
};

}  // namespace weft::viewer
