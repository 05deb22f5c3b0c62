#pragma once

#include <string>
#include <vector>
#include <weft/gpu/surface.hpp>

struct GLFWwindow;

namespace weft::app {

struct WindowEvent {
  enum class Kind : std::uint8_t { Move, Leave, Button, Wheel, Key, Text, Drop, Damage };

  Kind kind = Kind::Damage;
  int code = 0;        ///< GLFW's number for the button or key, or a character.
  bool down = false;   ///< Of a button or key.
  vec2 value{0};       ///< The pointer's position, or the wheel's steps.
  std::string path{};  ///< Of a dropped file.
};

/// The primary monitor.
struct Screen {
  Size workArea{};
  float scale = 1;  ///< Pixels for each of an ordinary display's.
};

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

  /// Throws as the constructor does.
  static Screen screen();

  /// What has happened since the last call. If nothing has, it sleeps for up to `seconds`.
  std::vector<WindowEvent> waitForEvents(double seconds);
  [[nodiscard]] bool isClosed() const;
  /// Handles the pending events. Returns false once the window was closed or Escape was pressed.
  bool update();

  [[nodiscard]] Surface& surface() { return surface_; }
  /// In the surface's pixels from the top left; zero until the pointer has been over the window.
  [[nodiscard]] vec2 pointer() const { return pointer_; }
  enum class Button : std::uint8_t { Left, Right, Middle };
  [[nodiscard]] bool isHeld(Button button) const;

  void setTitle(const std::string& title);
  /// The text lasts until the next call.
  [[nodiscard]] const char* clipboard() const;
  void setClipboard(const char* text);

 private:
  struct Closer {
    void operator()(GLFWwindow* window) const;
  };

  std::vector<WindowEvent> events_;
  std::unique_ptr<GLFWwindow, Closer> window_;
  Surface surface_;  // After the window, which must outlast it.
  vec2 pointer_{0};
};

}  // namespace weft::app
