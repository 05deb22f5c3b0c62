#pragma once

#include <optional>
#include <string>

#include "graph_panel.hpp"
#include "reloader.hpp"
#include "saving.hpp"
#include "settings_panel.hpp"
#include "viewport.hpp"

namespace weft::viewer {

/// All that the window shows: the picture, a panel at its right, and what floats over them.
class Layout {
 public:
  /// In an ordinary display's pixels.
  static constexpr float panelWidth = 350;

  Layout(Session& session, Reloader& reloader, Ui& ui)
      : session_(session), reloader_(reloader), ui_(ui) {}

  /// One frame of the UI. The session moves on only if there are `seconds`.
  void draw(std::optional<double> seconds);

  [[nodiscard]] std::string sceneName() const;
  [[nodiscard]] bool wantsToQuit() const { return quit_; }

 private:
  enum Tab : std::uint8_t { SceneTab, SettingsTab, GraphTab };

  void takeKeys();
  void drawPanel(const Area& area, const Area& picture);
  void drawStatus();
  void drawProblems(const Area& area);
  void drawMessages(const Area& area);

  Session& session_;
  Reloader& reloader_;
  Ui& ui_;
  Viewport viewport_;
  SettingsPanel settings_;
  GraphPanel graph_;
  SteadyTimes times_;
  SaveDialog saving_;
  std::size_t tab_ = SceneTab;
  float textureControlsHeight_ = 0;  ///< In the last frame.
  bool hidden_ = false;
  bool quit_ = false;
};

}  // namespace weft::viewer
