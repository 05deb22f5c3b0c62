#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>
#include <weft/core/error.hpp>
#include <weft/core/settings.hpp>
#include <weft/core/text.hpp>

namespace weft {
namespace {

std::map<std::string_view, const SettingInfo*>& registry() {
  static std::map<std::string_view, const SettingInfo*> settings;
  return settings;
}

bool allows(const SettingInfo& setting, const SettingValue& value) {
  if (value.index() != setting.initial.index()) return false;
  if (const auto* number = std::get_if<double>(&value)) {
    return *number >= setting.min && *number <= setting.max &&
           (setting.type == SettingType::Number || *number == std::floor(*number));
  }
  if (const auto* text = std::get_if<std::string>(&value)) {
    if (setting.type == SettingType::Choice) return std::ranges::count(setting.choices, *text) != 0;
    return setting.accepts == nullptr || setting.accepts(*text);
  }
  return true;
}

/// Text that is not of the setting's type stays text, which `allows` then refuses.
SettingValue parse(const SettingInfo& setting, std::string_view text) {
  if (setting.type == SettingType::Text) return std::string(text);
  const std::string lower = lowerCase(text);
  if (setting.type == SettingType::Choice) {
    const auto found = std::ranges::find(setting.choices, lower, lowerCase);
    return std::string(found == setting.choices.end() ? text : *found);
  }
  if (lower == "true" || lower == "false") return lower == "true";
  if (const std::optional<double> number = parseNumber(text)) return *number;
  return std::string(text);
}

SettingInfo numeric(SettingType type, std::string_view key, double initial, double min, double max,
                    std::string_view meaning) {
  return {.key = key, .meaning = meaning, .type = type, .initial = initial, .min = min, .max = max};
}

}  // namespace

std::string_view SettingInfo::typeName() const {
  constexpr std::array names{"bool", "integer", "number", "choice", "text"};
  return names.at(static_cast<std::size_t>(type));
}

std::string SettingInfo::range() const {
  switch (type) {
    case SettingType::Bool:
      return "true, false";
    case SettingType::Choice:
      return listOf(choices);
    case SettingType::Text:
      return std::string(syntax);
    default:
      return fmt::format("{} to {}", min, max);
  }
}

std::string toText(const SettingValue& value) {
  return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

std::vector<const SettingInfo*> allSettings() {
  std::vector<const SettingInfo*> settings;
  for (const auto& [key, setting] : registry()) settings.push_back(setting);
  return settings;
}

const SettingInfo& findSetting(std::string_view key) {
  if (const auto found = registry().find(key); found != registry().end()) return *found->second;
  std::vector<std::string_view> keys;
  for (const auto& entry : registry()) keys.push_back(entry.first);
  throw Error(ErrorCode::UnknownSetting, fmt::format("unknown setting '{}'", key),
              {.remedy = fmt::format("did you mean '{}'?", nearestWord(key, keys))});
}

SettingDeclaration::SettingDeclaration(SettingInfo info) : info_(std::move(info)) {
  if (!registry().emplace(info_.key, &info_).second) {
    throw Error(ErrorCode::InvalidSetting, fmt::format("setting '{}' is declared twice", info_.key),
                {.remedy = "give it a key of its own, and declare it `inline` in a header"});
  }
}

SettingDeclaration::~SettingDeclaration() {
  registry().erase(info_.key);
}

Setting<bool>::Setting(std::string_view key, bool initial, std::string_view meaning)
    : SettingDeclaration({.key = key, .meaning = meaning, .initial = initial}) {}

Setting<int>::Setting(std::string_view key, int initial, int min, int max, std::string_view meaning)
    : SettingDeclaration(numeric(SettingType::Integer, key, initial, min, max, meaning)) {}

Setting<double>::Setting(std::string_view key, double initial, double min, double max,
                         std::string_view meaning)
    : SettingDeclaration(numeric(SettingType::Number, key, initial, min, max, meaning)) {}

Setting<std::string>::Setting(std::string_view key, std::string_view initial,
                              std::string_view syntax, bool (*accepts)(std::string_view),
                              std::string_view meaning)
    : SettingDeclaration({.key = key,
                          .meaning = meaning,
                          .type = SettingType::Text,
                          .initial = std::string(initial),
                          .syntax = syntax,
                          .accepts = accepts}) {}

void Settings::set(std::string_view key, std::string_view text) {
  const SettingInfo& setting = findSetting(key);
  setValue(setting, parse(setting, text));
}

void Settings::setValue(const SettingInfo& setting, SettingValue value) {
  if (!allows(setting, value)) {
    throw Error(ErrorCode::InvalidSetting,
                fmt::format("'{}' is not a value of {}", toText(value), setting.key),
                {.remedy = fmt::format("expected {} ({})", setting.range(), setting.typeName())});
  }
  std::erase_if(entries_, [&](const Entry& entry) { return entry.setting == &setting; });
  entries_.push_back({&setting, std::move(value)});
}

const SettingValue& Settings::value(const SettingInfo& setting) const {
  const auto found = std::ranges::find(entries_, &setting, &Entry::setting);
  return found == entries_.end() ? setting.initial : found->value;
}

bool Settings::isSet(const SettingInfo& setting) const {
  return &value(setting) != &setting.initial;
}

std::size_t Settings::choiceIndex(const SettingInfo& setting) const {
  const auto found = std::ranges::find(setting.choices, std::get<std::string>(value(setting)));
  return static_cast<std::size_t>(found - setting.choices.begin());
}

}  // namespace weft
