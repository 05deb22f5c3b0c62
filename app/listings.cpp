#include "listings.hpp"

#include <fmt/core.h>

#include "text_table.hpp"

namespace weft::app {
namespace {

std::string defaultText(const SettingInfo& setting) {
  const std::string text = weft::toText(setting.initial);
  return text.empty() ? "\"\"" : text;
}

std::string markdownCell(std::string_view text) {
  std::string cell;
  for (const char letter : text) {
    if (letter == '|' || letter == '*' || letter == '<') cell += '\\';
    cell += letter;
  }
  return cell;
}

}  // namespace

std::string toText(const std::vector<AdapterInfo>& adapters) {
  std::string text;
  for (std::size_t index = 0; index < adapters.size(); ++index) {
    const AdapterInfo& adapter = adapters[index];
    TextTable table("ll");
    table.add({"type", adapter.type});
    table.add({"driver", fmt::format("{}, {}", adapter.backend, adapter.driver)});
    table.add({"largest texture", std::to_string(adapter.maxTextureSize)});
    table.add({"largest storage binding", bytesText(adapter.maxStorageBinding)});
    table.add({"features", joined(adapter.features)});
    text += table.text(fmt::format("{}: {}", index, adapter.name));
  }
  return text.erase(0, 1);
}

std::string toText(const std::vector<const SettingInfo*>& settings) {
  std::string text;
  for (const SettingInfo* setting : settings) {
    text += fmt::format("{} = {}  ({}: {})\n    {}\n", setting->key, defaultText(*setting),
                        setting->typeName(), setting->range(), setting->meaning);
  }
  return text;
}

std::string toMarkdown(const std::vector<const SettingInfo*>& settings) {
  std::string text =
      "# Settings\n\n"
      "Give these to the program with `--set KEY=VALUE` or `--config FILE.json`, or to the library "
      "with\n`view.settings.set(key, value)`. `weft settings --markdown` writes this page.\n\n"
      "| Key | Type | Values | Default | Meaning |\n"
      "| --- | --- | --- | --- | --- |\n";
  for (const SettingInfo* setting : settings) {
    text += fmt::format("| `{}` | {} | {} | `{}` | {} |\n", setting->key, setting->typeName(),
                        markdownCell(setting->range()), defaultText(*setting),
                        markdownCell(setting->meaning));
  }
  return text;
}

}  // namespace weft::app
