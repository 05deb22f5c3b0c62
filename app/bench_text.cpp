#include <fmt/core.h>

#include <cstdlib>

#include "bench.hpp"
#include "text_table.hpp"

namespace weft::app {
namespace {

std::string totalsText(const BenchReport& report) {
  TextTable table("lrll");
  const auto add = [&](const char* name, std::string value, std::string_view tag,
                       const char* meaning) {
    table.add({name, std::move(value), fmt::format("[{}]", tag), meaning});
  };
  const std::string_view gpuTag = tag::ofGpuTime(report.gpuMs.has_value());
  add("frame", timeText(report.frameMs), tag::measured, "wall time, the GPU drained");
  add("CPU", timeText(report.cpuMs), tag::measured, "to pose, build, encode and submit");
  add("GPU", timeText(report.gpuMs), gpuTag, "end to end, by timestamps");
  add("sum of passes", timeText(report.passSumMs), gpuTag, "each timed alone, so none merge");
  add("bare copy", timeText(report.copyMs), gpuTag, "of one fullscreen texture, for scale");
  add("first image", timeText(report.firstImageMs), tag::measured, "from process start, once");
  add("targets", bytesText(report.conditions.frame.residentBytes()), tag::derived, "resident");
  add("sway", fmt::format("{} m", report.sway), tag::authored, "of the camera along x");
  return table.text("Totals");
}

std::string passesText(const BenchReport& report) {
  TextTable table("llr");
  for (const PassTime& pass : report.passes) {
    table.add({pass.name, pass.module, timeText(pass.gpuMs)});
  }
  return table.text(fmt::format("Passes [{}]", tag::ofGpuTime(report.gpuMs.has_value())));
}

std::string effectsText(const std::vector<EffectCost>& effects) {
  if (effects.empty()) return "\nNo effect is on, so none has a marginal cost\n";
  TextTable table("lrrrrr");
  table.add({"turned off by", "with", "without", "frame cost", "GPU cost", "memory"});
  for (const EffectCost& effect : effects) {
    const std::int64_t bytes = effect.targetBytes();
    table.add({fmt::format("{}={}", effect.key, effect.without.value),
               timeText(effect.with.frameMs), timeText(effect.without.frameMs),
               timeText(effect.frameMs()), timeText(effect.gpuMs()),
               (bytes < 0 ? "-" : "") + bytesText(std::abs(bytes))});
  }
  return table.text(fmt::format("Marginal cost, from interleaved frames: times [{}], memory [{}]",
                                tag::measured, tag::derived));
}

std::string sourceText(const SourceChoice& source) {
  TextTable table("lrrrl");
  table.add({"value", "frame", "GPU", "targets"});
  for (const Trial& trial : source.trials) {
    std::vector<std::string> marks;
    if (trial.value == source.initial) marks.emplace_back("default");
    if (&trial == &source.winner()) marks.emplace_back("fastest");
    table.add({trial.value, timeText(trial.frameMs), timeText(trial.gpuMs),
               bytesText(trial.targetBytes), joined(marks)});
  }
  return table.text(
      fmt::format("{}: times [{}], targets [{}]", source.key, tag::measured, tag::derived));
}

}  // namespace

std::string toText(const BenchReport& report) {
  std::string text = toText(report.conditions) + totalsText(report) + passesText(report);
  if (report.marginal) text += effectsText(report.effects);
  for (const SourceChoice& source : report.sources) text += sourceText(source);
  return text;
}

}  // namespace weft::app
