#pragma once

#include <string>
#include <weft/gpu/surface.hpp>

struct GLFWwindow;

namespace weft::app {

/// A resizable window, with a surface that follows its size. There is one at a time.
///
/// GLFW is loaded when the first is opened, so the commands that need no display start on a machine
/// with no X11 libraries.
class Window {
 public:
  /// Throws Unsupported if there is no GLFW or no display.
  Window(const Device& device, Size size, const std::string& title);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  /// Handles the pending events. Returns false once the window was closed or Escape was pressed.
  bool update();

  [[nodiscard]] Surface& surface() { return surface_; }
  /// In the surface's pixels from the top left; zero until the pointer has been over the window.
  [[nodiscard]] vec2 pointer() const { return pointer_; }
  enum class Button : std::uint8_t { Left, Right, Middle };
  [[nodiscard]] bool isHeld(Button button) const;

  void setTitle(const std::string& title);

 private:
  struct Closer {
    void operator()(GLFWwindow* window) const;
  };

  std::unique_ptr<GLFWwindow, Closer> window_;
  Surface surface_;  // After the window, which must outlast it.
  vec2 pointer_{0};
};

}  // namespace weft::app
