#pragma once

#include <string>

#include "session.hpp"

namespace weft::viewer {

/// Writes the picture to the working folder as SCENE-N.png, with the first N that is free, and
/// tells the session's notices.
void saveScreenshot(Session& session);

/// The options that give `weft render` this view. Empty if they cannot describe it.
std::string cameraOptionsOf(const Session& session);

/// Asks where to save the settings, and again before it replaces a file.
class SaveDialog {
 public:
  /// It offers the last `--config` file.
  void open(const Session& session);
  void draw(Session& session);

 private:
  [[nodiscard]] bool save(Session& session);

  bool opening_ = false;
  std::string path_;
  std::string warnedOf_;  ///< The file that the user has been told is there.
  std::string failure_;
};

}  // namespace weft::viewer
