#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "options.hpp"

/// Each command returns what goes to standard output.
namespace weft::app {

struct BenchOptions : SceneOptions {
  std::uint32_t frames = 60;
  std::uint32_t warmUp = 10;  ///< After the first frame, which is never among those timed.
  double sway = 0;            ///< Metres.
  bool marginal = false;
  bool json = false;
};
std::string runBench(const BenchOptions& options);

struct GraphOptions : SceneOptions {
  std::string format = "text";  ///< Or "json" or "dot".
  bool json = false;
};
std::string runGraph(const GraphOptions& options);

struct AdaptersOptions {
  bool json = false;
};
std::string runAdapters(const AdaptersOptions& options);

struct SettingsOptions {
  bool markdown = false;
  bool json = false;
};
std::string runSettings(const SettingsOptions& options);

}  // namespace weft::app
