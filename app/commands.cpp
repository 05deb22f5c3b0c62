#include "commands.hpp"

#include "bench.hpp"
#include "frame_timer.hpp"
#include "graph_reports.hpp"
#include "json_reports.hpp"
#include "listings.hpp"
#include "stage.hpp"

namespace weft::app {

std::string runBench(const BenchOptions& options) {
  Stage stage = openStage(options);
  const BenchReport report = benchmark(stage, options);
  return options.json ? toJson(report) : toText(report);
}

std::string runGraph(const GraphOptions& options) {
  // Enough for the environment to be filtered and for history to exist.
  constexpr std::uint32_t warmUp = 3;
  constexpr std::uint32_t frames = 3;
  Stage stage = openStage(options);
  FrameTimer timer(stage, stage.view.settings);
  timer.run(warmUp, Timing::None);
  const FrameSummary summary{.passTimes = medianPassTimes(timer.run(frames, Timing::Passes)),
                             .conditions = timer.conditions(warmUp, frames)};
  if (options.json || options.format == "json") return toJson(summary);
  return options.format == "dot" ? toDot(summary) : toText(summary);
}

std::string runAdapters(const AdaptersOptions& options) {
  const std::vector<AdapterInfo> adapters = listAdapters();
  // Opening a device fails with the message that says what to install.
  if (adapters.empty()) static_cast<void>(Device());
  return options.json ? toJson(adapters) : toText(adapters);
}

std::string runSettings(const SettingsOptions& options) {
  const std::vector<const SettingInfo*> settings = allSettings();
  if (options.json) return toJson(settings);
  return options.markdown ? toMarkdown(settings) : toText(settings);
}

}  // namespace weft::app
