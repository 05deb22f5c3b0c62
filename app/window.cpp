#include "window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>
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
      {.remedy = std::move(remedy) + ", or write a file with `weft render` or `weft effect -o`"}};
}

void* glfwSymbol(const char* name) {
  static void* const library = dlopen("libglfw.so.3", RTLD_NOW);
  void* symbol = library != nullptr ? dlsym(library, name) : nullptr;
  if (symbol == nullptr) throw noWindow(dlerror(), "install GLFW for X11 (libglfw3)");
  return symbol;
}

void require(bool succeeded) {
  if (succeeded) return;
  const char* reason = nullptr;
  GLFW(GetError)(&reason);
  throw noWindow(reason, "set DISPLAY");
}

GLFWwindow* open(Size size, const std::string& title) {
  require(GLFW(Init)() == GLFW_TRUE);
  GLFW(WindowHint)(GLFW_CLIENT_API, GLFW_NO_API);
  GLFWwindow* window =
      GLFW(CreateWindow)(static_cast<int>(size.width), static_cast<int>(size.height),
                         validUtf8(title).c_str(), nullptr, nullptr);
  require(window != nullptr);
  return window;
}

void post(GLFWwindow* window, WindowEvent event) {
  static_cast<std::vector<WindowEvent>*>(GLFW(GetWindowUserPointer)(window))
      ->push_back(std::move(event));
}

void listen(GLFWwindow* window, std::vector<WindowEvent>& events) {
  using enum WindowEvent::Kind;
  GLFW(SetWindowUserPointer)(window, &events);
  GLFW(SetCursorPosCallback)(window, [](GLFWwindow* from, double x, double y) {
    post(from, {.kind = Move, .value = {x, y}});
  });
  GLFW(SetCursorEnterCallback)(window, [](GLFWwindow* from, int entered) {
    if (entered == GLFW_FALSE) post(from, {Leave});
  });
  GLFW(SetMouseButtonCallback)(window, [](GLFWwindow* from, int button, int action, int) {
    post(from, {Button, button, action == GLFW_PRESS});
  });
  GLFW(SetScrollCallback)(window, [](GLFWwindow* from, double x, double y) {
    post(from, {.kind = Wheel, .value = {x, y}});
  });
  GLFW(SetKeyCallback)(window, [](GLFWwindow* from, int key, int, int action, int) {
    if (key != GLFW_KEY_UNKNOWN && action != GLFW_REPEAT) {
      post(from, {Key, key, action == GLFW_PRESS});
    }
  });
  GLFW(SetCharCallback)(window, [](GLFWwindow* from, unsigned character) {
    post(from, {Text, static_cast<int>(character)});
  });
  GLFW(SetDropCallback)(window, [](GLFWwindow* from, int count, const char** paths) {
    for (const char* path : std::span(paths, count)) post(from, {.kind = Drop, .path = path});
  });
  GLFW(SetWindowRefreshCallback)(window, [](GLFWwindow* from) { post(from, {Damage}); });
}

}  // namespace

// GLFW is never terminated: drivers hook the closing of the display, and may be unloaded by then.
void Window::Closer::operator()(GLFWwindow* window) const {
  GLFW(DestroyWindow)(window);
}

Window::Window(const Device& device, Size size, const std::string& title)
    : window_(open(size, title)),
      surface_(device, NativeWindow{GLFW(GetX11Display)(), GLFW(GetX11Window)(window_.get())},
               size) {
  listen(window_.get(), events_);
}

Screen Window::screen() {
  require(GLFW(Init)() == GLFW_TRUE);
  GLFWmonitor* monitor = GLFW(GetPrimaryMonitor)();
  if (monitor == nullptr) return {};
  Screen screen;
  ivec2 area{0};
  GLFW(GetMonitorWorkarea)(monitor, nullptr, nullptr, &area.x, &area.y);
  GLFW(GetMonitorContentScale)(monitor, &screen.scale, nullptr);
  // It comes from a resource that may hold anything.
  screen.scale = screen.scale > 0.5F ? std::min(screen.scale, 8.0F) : 1;
  screen.workArea = {static_cast<std::uint32_t>(area.x), static_cast<std::uint32_t>(area.y)};
  return screen;
}

std::vector<WindowEvent> Window::waitForEvents(double seconds) {
  GLFWwindow* window = window_.get();
  if (seconds > 0) {
    GLFW(WaitEventsTimeout)(seconds);
  } else {
    GLFW(PollEvents)();
  }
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
  return std::exchange(events_, {});
}

bool Window::isClosed() const {
  return GLFW(WindowShouldClose)(window_.get()) == GLFW_TRUE;
}

bool Window::update() {
  const auto isEscape = [](const WindowEvent& event) {
    return event.kind == WindowEvent::Kind::Key && event.code == GLFW_KEY_ESCAPE && event.down;
  };
  return std::ranges::none_of(waitForEvents(0), isEscape) && !isClosed();
}

bool Window::isHeld(Button button) const {
  return GLFW(GetMouseButton)(window_.get(), static_cast<int>(button)) == GLFW_PRESS;
}

void Window::setTitle(const std::string& title) {
  GLFW(SetWindowTitle)(window_.get(), validUtf8(title).c_str());
}

const char* Window::clipboard() const {
  return GLFW(GetClipboardString)(window_.get());
}

void Window::setClipboard(const char* text) {
  GLFW(SetClipboardString)(window_.get(), text);
}

}  // namespace weft::app
