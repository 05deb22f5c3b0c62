#pragma once

#include <string>

#include "saving.hpp"
#include "session.hpp"

namespace weft::viewer {

/// The inspector: a widget for each declared setting, grouped by the first part of its key.
class SettingsPanel {
 public:
  void draw(Session& session, SaveDialog& saving);
  void focusSearch() { focusSearch_ = true; }

 private:
  void drawSetting(Session& session, const SettingInfo& setting);
  [[nodiscard]] std::optional<SettingValue> editText(const SettingInfo& setting,
                                                     const std::string& value);

  std::string search_;
  bool focusSearch_ = false;
  // Text counts only once it is finished.
  const SettingInfo* typedIn_ = nullptr;
  std::string typed_;
};

}  // namespace weft::viewer
