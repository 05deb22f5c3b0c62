#pragma once

#include "session.hpp"
#include "texture_view.hpp"
#include "ui.hpp"
#include "widgets.hpp"

namespace weft::viewer {

/// The part of the window that shows the picture, and takes the camera's mouse and keys.
class Viewport {
 public:
  /// Takes the input, moves the session on by `seconds` if there are any, and shows the result.
  void draw(Session& session, Ui& ui, const Area& area, std::optional<double> seconds,
            bool withOverlays);

  [[nodiscard]] TextureView& textureView() { return textureView_; }

 private:
  void takeMouse(Session& session, const Area& area);
  void takeKeys(Session& session, double seconds);
  void drawPicture(const Session& session, Ui& ui, const Area& area);

  TextureView textureView_;
  bool dragged_ = false;  ///< Since a button went down.
  Texture checks_;
};

}  // namespace weft::viewer
