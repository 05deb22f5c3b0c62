#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace weft {

/// Integers are held as numbers, and choices as their names.
using SettingValue = std::variant<bool, double, std::string>;

enum class SettingType : std::uint8_t { Bool, Integer, Number, Choice, Text };

/// The one declaration of a setting. The JSON reader, `--set` and the reference page follow from
/// it.
struct SettingInfo {
  std::string_view key;
  std::string_view meaning;
  SettingType type = SettingType::Bool;
  SettingValue initial{};
  double min = 0;
  double max = 0;
  std::vector<std::string_view> choices{};
  std::string_view syntax{};                    ///< Of text: what `accepts` allows.
  bool (*accepts)(std::string_view) = nullptr;  ///< Null allows any text.

  [[nodiscard]] std::string_view typeName() const;
  /// The allowed values, in words.
  [[nodiscard]] std::string range() const;
};

std::string toText(const SettingValue& value);

/// Every setting in the program, Weft's and its host's, sorted by key.
std::vector<const SettingInfo*> allSettings();

/// Throws UnknownSetting, suggesting the nearest key.
const SettingInfo& findSetting(std::string_view key);

/// Makes a setting known by its key for as long as it lives. Declare one at namespace scope.
class SettingDeclaration {
 public:
  SettingDeclaration(const SettingDeclaration&) = delete;
  SettingDeclaration& operator=(const SettingDeclaration&) = delete;

  [[nodiscard]] const SettingInfo& info() const { return info_; }

 protected:
  explicit SettingDeclaration(SettingInfo info);
  ~SettingDeclaration();

 private:
  SettingInfo info_;
};

template <class T>
class Setting;

template <>
class Setting<bool> : public SettingDeclaration {
 public:
  Setting(std::string_view key, bool initial, std::string_view meaning);
};

template <>
class Setting<int> : public SettingDeclaration {
 public:
  Setting(std::string_view key, int initial, int min, int max, std::string_view meaning);
};

template <>
class Setting<double> : public SettingDeclaration {
 public:
  Setting(std::string_view key, double initial, double min, double max, std::string_view meaning);
};

template <>
class Setting<std::string> : public SettingDeclaration {
 public:
  Setting(std::string_view key, std::string_view initial, std::string_view syntax,
          bool (*accepts)(std::string_view), std::string_view meaning);
};

/// A choice. `names` follows the order of the enumerators.
template <class Enum>
  requires std::is_enum_v<Enum>
class Setting<Enum> : public SettingDeclaration {
 public:
  Setting(std::string_view key, Enum initial, const std::vector<std::string_view>& names,
          std::string_view meaning)
      : SettingDeclaration({.key = key,
                            .meaning = meaning,
                            .type = SettingType::Choice,
                            .initial = std::string(names.at(static_cast<std::size_t>(initial))),
                            .choices = names}) {}
};

/// Values for settings. One that was never set has its default.
///
///     settings.set(toneMapSetting, ToneMap::Agx);
///     settings.set("exposure.ev", "1.5");
class Settings {
 public:
  template <class T>
  [[nodiscard]] T get(const Setting<T>& setting) const {
    if constexpr (std::is_enum_v<T>) {
      return static_cast<T>(choiceIndex(setting.info()));
    } else if constexpr (std::is_same_v<T, int>) {
      return static_cast<int>(std::get<double>(value(setting.info())));
    } else {
      return std::get<T>(value(setting.info()));
    }
  }

  template <class T>
  void set(const Setting<T>& setting, const std::type_identity_t<T>& value) {
    const SettingInfo& info = setting.info();
    if constexpr (std::is_enum_v<T>) {
      setValue(info, std::string(info.choices.at(static_cast<std::size_t>(value))));
    } else if constexpr (std::is_same_v<T, int>) {
      setValue(info, static_cast<double>(value));
    } else {
      setValue(info, value);
    }
  }

  /// Parses `text` as the key's type. Throws UnknownSetting or InvalidSetting.
  void set(std::string_view key, std::string_view text);

  /// Throws InvalidSetting, and changes nothing, if the type or the range is wrong.
  void setValue(const SettingInfo& setting, SettingValue value);
  [[nodiscard]] const SettingValue& value(const SettingInfo& setting) const;
  [[nodiscard]] bool isSet(const SettingInfo& setting) const;

 private:
  struct Entry {
    const SettingInfo* setting;
    SettingValue value;
  };

  [[nodiscard]] std::size_t choiceIndex(const SettingInfo& setting) const;

  std::vector<Entry> entries_;
};

}  // namespace weft
