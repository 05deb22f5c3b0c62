#include "edited_settings.hpp"

namespace weft::viewer {

void EditedSettings::rebase(const Settings& given) {
  std::erase_if(edits_, [&](const auto& edit) {
    const SettingInfo& setting = *edit.first;
    return given.isSet(setting) != given_.isSet(setting) ||
           given.value(setting) != given_.value(setting);
  });
  given_ = given;
}

Settings EditedSettings::merged() const {
  Settings settings = given_;
  for (const auto& [setting, value] : edits_) settings.setValue(*setting, value);
  return settings;
}

}  // namespace weft::viewer
