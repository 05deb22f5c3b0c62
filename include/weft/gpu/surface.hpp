#pragma once

#include <cstdint>
#include <memory>
#include <weft/gpu/texture.hpp>

namespace weft {

/// A window of the X Window System. It must outlast the Surface made from it.
struct NativeWindow {
  void* display = nullptr;   ///< Xlib's `Display*`.
  std::uint64_t window = 0;  ///< Xlib's `Window`.
};

namespace gpu {
struct SurfaceState;
}

/// Where frames are shown: a window, or a texture that stands in for one. Copies share it.
///
///     if (const Texture target = surface.acquire()) {
///       // Draw to it, and submit.
///       surface.present();
///     }
class Surface {
 public:
  /// Frames wait for the display's refresh. The format is one that stores values as they are
  /// given, if the window has one. Throws Unsupported if the device cannot draw to the window.
  Surface(const Device& device, const NativeWindow& window, Size size);
  /// With no window. Its texture keeps its contents, and can be read back.
  Surface(const Device& device, Size size, Format format = Format::RGBA8Unorm);

  [[nodiscard]] const Device& device() const;
  [[nodiscard]] Size size() const;
  [[nodiscard]] Format format() const;

  /// Takes effect at the next `acquire`. An empty size is allowed, as for a minimised window.
  void resize(Size size);

  /// The texture to draw the next frame to, which is the same until `present`. It is empty while
  /// there is nothing to draw to. A window's texture can only be an attachment. It recovers a lost
  /// device.
  [[nodiscard]] Texture acquire();
  /// Shows what was submitted. Drawing to a window's texture afterwards throws StaleHandle.
  void present();

 private:
  std::shared_ptr<gpu::SurfaceState> state_;
};

}  // namespace weft
