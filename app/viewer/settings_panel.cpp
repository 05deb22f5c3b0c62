#include "settings_panel.hpp"

#include <fmt/core.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <weft/core/text.hpp>

#include "widgets.hpp"

namespace weft::viewer {
namespace {

/// Empty for a key with no dot.
std::string_view groupOf(const SettingInfo* setting) {
  const std::size_t dot = setting->key.find('.');
  return dot == std::string_view::npos ? "" : setting->key.substr(0, dot);
}

/// Those whose key or meaning has the text, by group, and each switch first in its own.
std::vector<const SettingInfo*> settingsMatching(const std::string& search) {
  std::vector<const SettingInfo*> settings = allSettings();
  const std::string wanted = lowerCase(search);
  std::erase_if(settings, [&](const SettingInfo* setting) {
    return lowerCase(fmt::format("{} {}", setting->key, setting->meaning)).find(wanted) ==
           std::string::npos;
  });
  std::ranges::stable_sort(settings, {}, [](const SettingInfo* setting) {
    return std::pair(groupOf(setting), !setting->key.ends_with(".enabled"));
  });
  return settings;
}

/// A short range is shown as a bar. Over a wide one, dragging changes the value in proportion.
std::optional<SettingValue> editNumber(const SettingInfo& setting, double value) {
  const bool whole = setting.type == SettingType::Integer;
  const char* format = whole || std::abs(value) >= 100 ? "%.0f" : "%.3g";
  const double span = setting.max - setting.min;
  const double speed = span <= 100 ? span / 400 : std::max(std::abs(value), 0.01) / 100;
  const bool changed =
      ImGui::DragScalar("##value", ImGuiDataType_Double, &value, static_cast<float>(speed),
                        &setting.min, &setting.max, format, ImGuiSliderFlags_AlwaysClamp);
  if (span <= 100 && !(ImGui::IsItemActive() && ImGui::GetIO().WantTextInput)) {
    const Area box = Area::ofItem();
    const auto xOf = [&](double at) {
      return box.start.x + box.size.x * static_cast<float>((at - setting.min) / span);
    };
    const auto [left, right] = std::minmax({xOf(std::max(setting.min, 0.0)), xOf(value)});
    if (right > left) {
      ImGui::GetWindowDrawList()->AddRectFilled({left, box.start.y}, {right, box.end().y},
                                                colors::faintAccent, px(4));
    }
  }
  if (!changed) return std::nullopt;
  return whole ? std::round(value) : value;
}

std::optional<SettingValue> editChoice(const SettingInfo& setting, const std::string& value) {
  const std::vector<std::string> names(setting.choices.begin(), setting.choices.end());
  const auto chosen = dropDown("##value", names, std::ranges::find(names, value) - names.begin());
  return chosen ? std::optional<SettingValue>(names[*chosen]) : std::nullopt;
}

/// A swatch that opens a picker.
std::optional<SettingValue> editColor(const std::string& value) {
  const unsigned long hex =
      value.starts_with('#') ? std::stoul(value.substr(1), nullptr, 16) : 0x808080;
  ImVec4 color = ImColor(static_cast<int>(hex >> 16U), static_cast<int>(hex >> 8U & 255U),
                         static_cast<int>(hex & 255U));
  if (!ImGui::ColorEdit3("##color", &color.x,
                         ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoTooltip |
                             ImGuiColorEditFlags_NoOptions)) {
    return std::nullopt;
  }
  const auto byte = [](float share) { return std::lround(255 * std::clamp(share, 0.0F, 1.0F)); };
  return fmt::format("#{:02x}{:02x}{:02x}", byte(color.x), byte(color.y), byte(color.z));
}

}  // namespace

void SettingsPanel::draw(Session& session, SaveDialog& saving) {
  if (std::exchange(focusSearch_, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-px(128));
  ImGui::InputTextWithHint("##search", "Search", &search_, ImGuiInputTextFlags_AutoSelectAll);
  ImGui::SameLine();
  ImGui::BeginDisabled(!session.state().settings.hasEdits());
  if (ImGui::Button("Revert", {px(56), 0})) {
    session.change([](State& state) { state.settings.revertAll(); });
  }
  ImGui::EndDisabled();
  ImGui::SameLine();
  if (ImGui::Button("Save…", {px(56), 0})) saving.open(session);

  ImGui::BeginChild("settings");
  std::optional<std::string_view> group;
  for (const SettingInfo* setting : settingsMatching(search_)) {
    if (std::exchange(group, groupOf(setting)) != groupOf(setting)) {
      heading(group->empty() ? "general" : *group);
    }
    ImGui::PushID(setting);
    drawSetting(session, *setting);
    ImGui::PopID();
  }
  ImGui::EndChild();
}

void SettingsPanel::drawSetting(Session& session, const SettingInfo& setting) {
  const SettingValue value = session.view().settings.value(setting);
  const bool edited = session.state().settings.isEdited(setting);
  label(setting.key.substr(setting.key.find('.') + 1), edited ? colors::accent : colors::dim);
  tooltip(fmt::format("{}\n\n{}: {}\nDefault: {}", setting.meaning, setting.key, setting.range(),
                      toText(setting.initial)));
  const float lastColumn = ImGui::GetContentRegionMax().x - px(26);
  ImGui::SetNextItemWidth(-px(28));

  std::optional<SettingValue> next;
  if (setting.type == SettingType::Bool) {
    bool on = std::get<bool>(value);
    if (ImGui::Checkbox("##value", &on)) next = on;
  } else if (setting.type == SettingType::Choice) {
    next = editChoice(setting, std::get<std::string>(value));
  } else if (setting.type == SettingType::Text) {
    next = editText(setting, std::get<std::string>(value));
  } else {
    next = editNumber(setting, std::get<double>(value));
  }
  if (next && next != value) session.setSetting(setting, *next);

  if (!edited) return;
  ImGui::SameLine(lastColumn);
  if (iconButton("revert", Icon::Close, "Revert")) {
    session.change([&](State& state) { state.settings.revert(setting); });
  }
}

std::optional<SettingValue> SettingsPanel::editText(const SettingInfo& setting,
                                                    const std::string& value) {
  std::optional<SettingValue> next;
  if (setting.syntax.find("#rrggbb") != std::string_view::npos) {
    next = editColor(value);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-px(28));
  }
  std::string shown = typedIn_ == &setting ? typed_ : value;
  ImGui::InputTextWithHint("##value", std::string(setting.syntax).c_str(), &shown,
                           ImGuiInputTextFlags_AutoSelectAll);
  if (ImGui::IsItemActive()) {
    typedIn_ = &setting;
    typed_ = shown;
  } else if (typedIn_ == &setting) {
    typedIn_ = nullptr;
    next = shown;
  }
  return next;
}

}  // namespace weft::viewer
