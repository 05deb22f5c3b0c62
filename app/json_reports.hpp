#pragma once

#include <string>
#include <vector>

#include "bench.hpp"
#include "graph_reports.hpp"

/// What `--json` prints: always one object, in valid UTF-8.
namespace weft::app {

std::string toJson(const BenchReport& report);
std::string toJson(const FrameSummary& summary);
std::string toJson(const std::vector<AdapterInfo>& adapters);
std::string toJson(const std::vector<const SettingInfo*>& settings);

/// With U+FFFD in place of each malformed sequence.
std::string validUtf8(const std::string& text);

}  // namespace weft::app
