#pragma once

#include "session.hpp"
#include "texture_probe.hpp"
#include "ui.hpp"
#include "widgets.hpp"

namespace weft::viewer {

/// Shows the session's tapped texture in place of the picture, with the values under the pointer.
class TextureView {
 public:
  /// The wheel magnifies around the pointer.
  void magnify(float steps, vec2 pointer, const Area& area);
  void pan(vec2 pixels) { offset_ += pixels; }
  void fit();

  /// Into the current window. `pointer` is empty if it is elsewhere.
  void drawImage(const Session& session, Ui& ui, const Area& area, std::optional<vec2> pointer);
  /// Into the current window too, for an image in `area`.
  void drawControls(Session& session, const Area& area);

 private:
  /// Brings the probe up to date. Returns false if there is no image.
  bool examine(const Session& session);
  [[nodiscard]] Area placeOf(Size size, const Area& area) const;
  void drawValues(uvec2 texel);
  static void drawImageChoice(Session& session);
  void drawLook(Format format);
  void drawFaults(Size size, const Area& area);

  TextureProbe probe_;
  std::uint64_t examinedFrame_ = 0;
  std::string name_;
  Look look_;
  bool fitsRange_ = true;
  float magnification_ = 1;
  vec2 offset_{0};  ///< Of the image's centre from the area's, in pixels.
};

}  // namespace weft::viewer
