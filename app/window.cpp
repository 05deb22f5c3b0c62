#include "window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include <weft/core/error.hpp>

#include "json_reports.hpp"

// As in <GLFW/glfw3native.h>, whose Xlib macros would clash with Weft's names.
extern "C" void* glfwGetX11Display();
extern "C" unsigned long glfwGetX11Window(GLFWwindow* window);

/// A function of the GLFW that was loaded at run time.
#define GLFW(name) reinterpret_cast<decltype(&glfw##name)>(glfwSymbol("glfw" #name))

namespace weft::app {
namespace {

Error noWindow(const char* reason, std::string remedy) {
  return {
      ErrorCode::Unsupported,
      fmt::format("cannot open a window: {}", reason != nullptr ? reason : "GLFW gives no reason"),
      {.remedy = std::move(remedy) + ", or write a file with -o"}};
}

void* glfwSymbol(const char* name) {
  static void* const library = dlopen("libglfw.so.3", RTLD_NOW);
  void* symbol = library != nullptr ? dlsym(library, name) : nullptr;
  if (symbol == nullptr) throw noWindow(dlerror(), "install GLFW for X11 (libglfw3)");
  return symbol;
}

GLFWwindow* open(Size size, const std::string& title) {
  GLFWwindow* window = nullptr;
  if (GLFW(Init)() == GLFW_TRUE) {
    GLFW(WindowHint)(GLFW_CLIENT_API, GLFW_NO_API);
    window = GLFW(CreateWindow)(static_cast<int>(size.width), static_cast<int>(size.height),
                                validUtf8(title).c_str(), nullptr, nullptr);
  }
  if (window == nullptr) {
    const char* reason = nullptr;
    GLFW(GetError)(&reason);
    throw noWindow(reason, "set DISPLAY");
  }
  // Otherwise a key that is tapped within one frame is missed.
  GLFW(SetInputMode)(window, GLFW_STICKY_KEYS, GLFW_TRUE);
  return window;
}

}  // namespace

// GLFW is never terminated: drivers hook the closing of the display, and may be unloaded by then.
void Window::Closer::operator()(GLFWwindow* window) const {
  GLFW(DestroyWindow)(window);
}

Window::Window(const Device& device, Size size, const std::string& title)
    : window_(open(size, title)),
      surface_(device, NativeWindow{GLFW(GetX11Display)(), GLFW(GetX11Window)(window_.get())},
               size) {}

bool Window::update() {
  GLFWwindow* window = window_.get();
  GLFW(PollEvents)();
  ivec2 pixels{0};
  GLFW(GetFramebufferSize)(window, &pixels.x, &pixels.y);
  const bool hidden = GLFW(GetWindowAttrib)(window, GLFW_ICONIFIED) == GLFW_TRUE;
  const uvec2 size(hidden ? ivec2(0) : pixels);
  surface_.resize({size.x, size.y});
  if (GLFW(GetWindowAttrib)(window, GLFW_HOVERED) == GLFW_TRUE || isHeld(Button::Left)) {
    dvec2 position{0};
    GLFW(GetCursorPos)(window, &position.x, &position.y);
    pointer_ = position;
  }
  return GLFW(WindowShouldClose)(window) == GLFW_FALSE &&
         GLFW(GetKey)(window, GLFW_KEY_ESCAPE) != GLFW_PRESS;
}

bool Window::isHeld(Button button) const {
  return GLFW(GetMouseButton)(window_.get(), static_cast<int>(button)) == GLFW_PRESS;
}

void Window::setTitle(const std::string& title) {
  GLFW(SetWindowTitle)(window_.get(), validUtf8(title).c_str());
}

}  // namespace weft::app
