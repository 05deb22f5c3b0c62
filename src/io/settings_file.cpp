#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <sstream>
#include <weft/core/file.hpp>
#include <weft/io/output_file.hpp>
#include <weft/io/settings_file.hpp>

#include "input.hpp"
#include "json_tree.hpp"

namespace weft {
namespace {

constexpr int formatVersion = 1;

/// Applies values as the parser meets them. A parsed document would have lost their lines, and all
/// but the last of the groups that share a name.
class Reader : public nlohmann::json::json_sax_t {
 public:
  Reader(const std::string& text, Settings& settings) : stream_(text), settings_(&settings) {}

  void read() {
    try {
      nlohmann::json::sax_parse(stream_, this);
    } catch (const Error& error) {
      throw Error(error.code(), error.cause(),
                  {.line = io::lineAt(stream_.view(), keyEnd_), .remedy = error.context().remedy});
    }
  }

  bool start_object(std::size_t) override {
    if (!groupLengths_.empty()) key_ += '.';
    groupLengths_.push_back(key_.size());
    return true;
  }
  bool end_object() override {
    groupLengths_.pop_back();
    return true;
  }
  bool key(std::string& name) override {
    key_.replace(groupLengths_.back(), std::string::npos, name);
    keyEnd_ = static_cast<std::size_t>(stream_.tellg());
    return true;
  }
  bool string(std::string& text) override {
    settings_->set(key_, text);
    return true;
  }
  bool boolean(bool value) override { return set(value); }
  bool number_integer(std::int64_t value) override { return set(static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) override { return set(static_cast<double>(value)); }
  bool number_float(double value, const std::string&) override { return set(value); }
  bool null() override { return set(std::string("null")); }
  bool start_array(std::size_t) override { return set(std::string("[...]")); }
  // Arrays are refused at their start, and the syntax has been checked.
  bool end_array() override { return false; }
  bool binary(binary_t&) override { return false; }
  bool parse_error(std::size_t, const std::string&, const nlohmann::json::exception&) override {
    return false;
  }

 private:
  bool set(const SettingValue& unquoted) {
    if (key_ == "version") return true;
    const SettingInfo& setting = findSetting(key_);
    if (setting.type == SettingType::Text) {
      throw Error(ErrorCode::InvalidSetting, fmt::format("{} must be text in quotes", key_));
    }
    settings_->setValue(setting, unquoted);
    return true;
  }

  std::istringstream stream_;
  Settings* settings_;
  std::string key_;
  std::vector<std::size_t> groupLengths_;
  std::size_t keyEnd_ = 0;
};

/// Comes first, since another version's keys would only seem misspelt.
void checkVersion(std::string_view text) {
  const io::JsonTree tree(text);
  const io::JsonValue* version =
      std::get<io::JsonValue::Object>(tree.root().content).find("version");
  if (version == nullptr) return;
  const auto* number = std::get_if<double>(&version->content);
  const ErrorContext place{.line = io::lineAt(text, text.find("\"version\""))};
  if (number == nullptr) {
    throw Error(ErrorCode::FileMalformed, "version must be a number, without quotes", place);
  }
  if (*number == formatVersion) return;
  throw Error(ErrorCode::Unsupported,
              fmt::format("it has version {}, and this Weft reads {}", *number, formatVersion),
              place);
}

}  // namespace

void loadSettings(const std::string& path, Settings& settings) {
  settings = io::namingFile(path, [&] {
    const std::string text = readTextFile(path);
    checkVersion(text);
    Settings changed = settings;
    Reader(text, changed).read();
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
