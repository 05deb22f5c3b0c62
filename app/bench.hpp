#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands.hpp"
#include "conditions.hpp"

namespace weft::app {

struct Stage;

/// The frame with one value of one setting, timed in turn with its rivals.
struct Trial {
  std::string value{};
  double frameMs = 0;
  std::optional<double> gpuMs{};
  std::uint64_t targetBytes = 0;
};

/// What an effect adds to the frame. Noise can make a small cost negative.
struct EffectCost {
  std::string key{};
  Trial with{};
  Trial without{};

  [[nodiscard]] double frameMs() const { return with.frameMs - without.frameMs; }
  [[nodiscard]] std::optional<double> gpuMs() const;
  [[nodiscard]] std::int64_t targetBytes() const;
};

/// The ways to get one signal, such as storing it and reconstructing it.
struct SourceChoice {
  std::string key{};
  std::string initial{};
  std::vector<Trial> trials{};

  /// The one with the shortest frame.
  [[nodiscard]] const Trial& winner() const;
};

struct PassTime {
  std::string name{};
  std::string module{};
  std::optional<double> gpuMs{};
};

struct BenchReport {
  Conditions conditions{};
  double sway = 0;
  double firstImageMs = 0;
  double frameMs = 0;
  double cpuMs = 0;
  std::optional<double> gpuMs{};  ///< From the first pass's start to the last one's end.
  std::optional<double> passSumMs{};
  std::optional<double> copyMs{};  ///< Of a bare fullscreen copy, which is not part of the frame.
  std::vector<PassTime> passes{};
  bool marginal = false;
  std::vector<EffectCost> effects{};
  std::vector<SourceChoice> sources{};
};

/// The value that turns off the effect behind a setting; nothing if there is none, or it is off.
std::optional<std::string> offValue(const SettingInfo& setting, const Settings& settings);

BenchReport benchmark(Stage& stage, const BenchOptions& options);

std::string toText(const BenchReport& report);

}  // namespace weft::app
