#include "screen.hpp"

#include <X11/Xlib.h>
#include <X11/Xutil.h>

namespace weft::viewer {

std::uint64_t screenPixel(int x, int y) {
  static Display* const display = XOpenDisplay(nullptr);
  XImage* image = XGetImage(display, DefaultRootWindow(display), x, y, 1, 1, AllPlanes, ZPixmap);
  const std::uint64_t pixel = XGetPixel(image, 0, 0);
  XDestroyImage(image);
  return pixel & 0xFFFFFFU;
}

}  // namespace weft::viewer
