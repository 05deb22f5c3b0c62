#pragma once

#include <string>
#include <weft/core/settings.hpp>

namespace weft {

/// Applies a JSON object of dotted keys or nested objects: all of it, or none if it throws.
///
///     {"version": 1, "tonemap": "agx", "exposure": {"ev": 1.5}}
void loadSettings(const std::string& path, Settings& settings);

/// Writes the settings that were set, in a form that loadSettings() reads.
void saveSettings(const Settings& settings, const std::string& path);

}  // namespace weft
