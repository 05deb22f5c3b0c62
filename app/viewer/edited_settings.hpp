#pragma once

#include <map>
#include <weft/core/settings.hpp>

namespace weft::viewer {

/// The settings that files and the command line give, with the user's edits on top.
class EditedSettings {
 public:
  /// Where a value differs from the last one given, it replaces the edit: the newer word wins.
  void rebase(const Settings& given);

  void edit(const SettingInfo& setting, SettingValue value) { edits_[&setting] = std::move(value); }
  void revert(const SettingInfo& setting) { edits_.erase(&setting); }
  void revertAll() { edits_.clear(); }
  [[nodiscard]] bool isEdited(const SettingInfo& setting) const {
    return edits_.contains(&setting);
  }
  [[nodiscard]] bool hasEdits() const { return !edits_.empty(); }

  /// Throws InvalidSetting if an edit is out of range.
  [[nodiscard]] Settings merged() const;

 private:
  Settings given_;
  std::map<const SettingInfo*, SettingValue> edits_;
};

}  // namespace weft::viewer
