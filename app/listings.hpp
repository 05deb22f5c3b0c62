#pragma once

#include <string>
#include <vector>
#include <weft/core/settings.hpp>
#include <weft/gpu/device.hpp>

namespace weft::app {

std::string toText(const std::vector<AdapterInfo>& adapters);
std::string toText(const std::vector<const SettingInfo*>& settings);
/// The page docs/settings.md.
std::string toMarkdown(const std::vector<const SettingInfo*>& settings);

}  // namespace weft::app
