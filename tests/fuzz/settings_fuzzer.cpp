#include <weft/io/settings_file.hpp>

#include "fuzzer.hpp"

namespace weft::fuzz {
namespace {

enum class Choice : std::uint8_t { First, Second };

// One of each type.
const Setting<bool> flag{"group.flag", false, ""};
const Setting<int> count{"group.inner.count", 1, -8, 64, ""};
const Setting<double> number{"number", 0, -1e6, 1e6, ""};
const Setting<Choice> choice{"choice", Choice::First, {"first", "second"}, ""};
const Setting<std::string> text{"group.text", "", "any", nullptr, ""};

void load(std::string_view contents) {
  const std::string path = folder().write("input.json", contents);
  Settings loaded;
  try {
    loadSettings(path, loaded);
  } catch (const Error& error) {
    check(error.context().file == path, "errors name the file");
    for (const SettingInfo* setting : allSettings()) {
      check(!loaded.isSet(*setting), "a refused file changes nothing");
    }
    return;
  }
  saveSettings(loaded, path);
  Settings again;
  loadSettings(path, again);
  for (const SettingInfo* setting : allSettings()) {
    check(again.value(*setting) == loaded.value(*setting), "what was saved loads unchanged");
  }
}

}  // namespace
}  // namespace weft::fuzz

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  weft::fuzz::load({data, size});
  return 0;
}
