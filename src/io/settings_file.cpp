#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <weft/core/file.hpp>
#include <weft/io/output_file.hpp>
#include <weft/io/settings_file.hpp>

#include "input.hpp"
#include "json.hpp"

namespace weft {
namespace {

constexpr int formatVersion = 1;

SettingValue valueOf(const nlohmann::json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number()) return json.get<double>();
  return json.is_string() ? json.get<std::string>() : json.dump();
}

/// The parser keeps no positions, so the key is looked for.
std::size_t offsetOfKey(const std::string& name, std::string_view text, std::size_t start) {
  return std::min(text.find('"' + name + '"', start), text.size());
}

void checkVersion(const nlohmann::json& root, std::string_view text) {
  const auto version = root.find("version");
  if (version == root.end() || *version == formatVersion) return;
  const ErrorContext place{.line = io::lineAt(text, offsetOfKey("version", text, 0))};
  if (!version->is_number())
    throw Error(ErrorCode::FileMalformed, "version must be a number, without quotes", place);
  throw Error(
      ErrorCode::Unsupported,
      fmt::format("it has version {}, and this Weft reads {}", version->dump(), formatVersion),
      place);
}

/// Applies an object whose members' keys begin with `prefix`, and which starts at `offset`.
void apply(const nlohmann::json& object, const std::string& prefix, std::string_view text,
           std::size_t offset, Settings& settings) {
  for (const auto& [name, value] : object.items()) {
    const std::string key = prefix + name;
    if (key == "version") continue;
    const std::size_t at = offsetOfKey(name, text, offset);
    if (value.is_object()) {
      apply(value, key + '.', text, at, settings);
      continue;
    }
    try {
      if (value.is_string()) {
        settings.set(key, value.get_ref<const std::string&>());
      } else if (const SettingInfo& setting = findSetting(key); setting.type == SettingType::Text) {
        throw Error(ErrorCode::InvalidSetting, fmt::format("{} must be text in quotes", key));
      } else {
        settings.setValue(setting, valueOf(value));
      }
    } catch (const Error& error) {
      throw Error(error.code(), error.cause(),
                  {.line = io::lineAt(text, at), .remedy = error.context().remedy});
    }
  }
}

}  // namespace

void loadSettings(const std::string& path, Settings& settings) {
  settings = io::namingFile(path, [&] {
    const std::string text = readTextFile(path);
    const std::shared_ptr<const nlohmann::json> root = io::parseJsonObject(text);
    checkVersion(*root, text);
    Settings changed = settings;
    apply(*root, "", text, 0, changed);
    return changed;
  });
}

void saveSettings(const Settings& settings, const std::string& path) {
  nlohmann::ordered_json json{{"version", formatVersion}};
  for (const SettingInfo* setting : allSettings()) {
    if (!settings.isSet(*setting)) continue;
    std::visit([&](const auto& value) { json[std::string(setting->key)] = value; },
               settings.value(*setting));
  }
  try {
    writeFile(path, json.dump(2) + '\n');
  } catch (const nlohmann::json::type_error&) {
    throw Error(ErrorCode::InvalidSetting, "a setting's text is not UTF-8", {.file = path});
  }
}

}  // namespace weft
