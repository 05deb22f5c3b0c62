#include "batch/report.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <iostream>
#include <nlohmann/json.hpp>

#include "frame_timer.hpp"

namespace weft::app {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

long peakMemoryBytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * 1024;
}

Json describe(const RenderReport& report, const Tally& tally) {
  const PhaseTimes& phases = tally.phases;
  return {{"output", report.output},
          {"size", {report.size.width, report.size.height}},
          {"samples", report.samples},
          {"adapter", report.adapter.name},
          {"software", report.adapter.software},
          {"written", tally.written},
          {"skipped", tally.skipped},
          {"failed", tally.failed},
          {"total_ms", millisecondsSinceStart()},
          {"first_image_ms", tally.firstImageMs},
          {"images_per_second", tally.imagesPerSecond()},
          {"peak_memory_bytes", peakMemoryBytes()},
          {"phases_ms",
           {{"load", phases.load},
            {"render", phases.render},
            {"readback", phases.readback},
            {"backlog", phases.backlog},
            {"write", phases.write}}}};
}

}  // namespace

std::string conclude(Progress& progress, const RenderReport& report, bool json) {
  const Tally tally = progress.finish();
  std::string result = json ? dump(describe(report, tally), 2) : "";
  if (tally.failed == 0) return result;
  std::cout << result << std::flush;
  throw std::runtime_error(fmt::format("{} failed, {} written and {} skipped", tally.failed,
                                       tally.written, tally.skipped));
}

std::string eventLine(std::string_view status, const Origin& origin,
                      const std::vector<std::string>& files, std::string_view error) {
  Json event{{"status", status}, {"input", origin.file}};
  if (origin.line != 0) event["line"] = origin.line;
  if (!origin.scene.empty()) event["scene"] = origin.scene;
  if (!files.empty()) event["files"] = files;
  if (!error.empty()) event["error"] = error;
  return dump(event, -1);
}

}  // namespace weft::app
