#include "module_switch.hpp"

#include <algorithm>
#include <weft/core/text.hpp>

namespace weft::viewer {
namespace {

/// From KEY=VALUE; null if the module names no setting.
std::pair<const SettingInfo*, std::string> offSwitchOf(const ModuleStatus& module) {
  const std::size_t equals = module.disabledBy.find('=');
  if (equals == std::string::npos) return {};
  return {&findSetting(module.disabledBy.substr(0, equals)), module.disabledBy.substr(equals + 1)};
}

/// The choice that bears the module's name, or else the first that is not `off`.
std::string choiceFor(const SettingInfo& setting, const std::string& type, std::string_view off) {
  const auto& choices = setting.choices;
  if (std::ranges::count(choices, lowerCase(type)) != 0) return lowerCase(type);
  return std::string(choices.at(choices.front() == off ? 1 : 0));
}

}  // namespace

void ModuleSwitch::flip(Session& session) const {
  const auto [setting, off] = offSwitchOf(status);
  if (setting == nullptr) {
    session.change([&](State& state) {
      if (state.removedModules.erase(status.type) == 0) state.removedModules.insert(status.type);
    });
  } else if (setting->type == SettingType::Bool) {
    session.setSetting(*setting, !on);
  } else {
    session.setSetting(*setting, on ? off : choiceFor(*setting, status.type, off));
  }
}

std::vector<ModuleSwitch> moduleSwitches(const Session& session) {
  const State& state = session.state();
  const std::vector<ModuleStatus>& statuses = session.report().modules;
  std::vector<ModuleSwitch> switches;
  for (const std::string& type : state.pipeline->types()) {
    const auto found = std::ranges::find(statuses, type, &ModuleStatus::type);
    ModuleSwitch next{found == statuses.end() ? ModuleStatus{type} : *found,
                      !state.removedModules.contains(type)};
    if (const SettingInfo* setting = offSwitchOf(next.status).first) {
      const bool* value = std::get_if<bool>(&session.view().settings.value(*setting));
      next.on = value != nullptr ? *value : next.status.enabled;
    }
    switches.push_back(std::move(next));
  }
  return switches;
}

}  // namespace weft::viewer
