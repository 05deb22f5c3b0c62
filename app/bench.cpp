#include "bench.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <weft/core/log.hpp>
#include <weft/io/image_file.hpp>

#include "frame_timer.hpp"

namespace weft::app {
namespace {

Motion motionOf(const Stage& stage, const BenchOptions& options) {
  return {options.sway, clipsAt(stage.scene, stage.time, options.edits.animation)};
}

/// Each value has its own view, and they take turns frame by frame, so that a drifting clock or a
/// busy machine weighs on all alike.
std::vector<Trial> compare(Stage& stage, const BenchOptions& options, std::string_view key,
                           const std::vector<std::string>& values) {
  std::vector<FrameTimer> timers;
  for (const std::string& value : values) {
    Settings settings = stage.view.settings;
    settings.set(key, value);
    timers.emplace_back(stage, settings, motionOf(stage, options));
  }
  std::vector<std::vector<FrameSample>> samples(values.size());
  for (std::uint32_t frame = 0; frame <= options.warmUp + options.frames; ++frame) {
    for (std::size_t index = 0; index < timers.size(); ++index) {
      FrameSample sample = timers[index].next(Timing::Frame);
      if (frame > options.warmUp) samples[index].push_back(std::move(sample));
    }
  }
  std::vector<Trial> trials(values.size());
  for (std::size_t index = 0; index < trials.size(); ++index) {
    trials[index] = {.value = values[index],
                     .frameMs = medianOf(samples[index], &FrameSample::frameMs),
                     .gpuMs = medianGpuTime(samples[index]),
                     .targetBytes = timers[index].view().report().residentBytes()};
  }
  return trials;
}

/// Whether `key` is within an effect that is off, as ao.normals.source is with ao.enabled=false.
bool isIdle(std::string_view key, const Settings& settings) {
  const std::string effectSwitch = fmt::format("{}.enabled", key.substr(0, key.find('.')));
  return std::ranges::any_of(allSettings(), [&](const SettingInfo* setting) {
    return setting->key == effectSwitch && !offValue(*setting, settings);
  });
}

void measureSetting(Stage& stage, const BenchOptions& options, const SettingInfo& setting,
                    BenchReport& report) {
  const Settings& settings = stage.view.settings;
  const std::string key(setting.key);
  if (isIdle(key, settings)) return;
  if (const std::optional<std::string> off = offValue(setting, settings)) {
    const auto trials = compare(stage, options, key, {weft::toText(settings.value(setting)), *off});
    report.effects.push_back({key, trials[0], trials[1]});
  } else if (setting.type == SettingType::Choice && key.ends_with(".source")) {
    const std::vector<std::string> choices(setting.choices.begin(), setting.choices.end());
    report.sources.push_back(
        {key, weft::toText(setting.initial), compare(stage, options, key, choices)});
  }
}

void measureMargins(Stage& stage, const BenchOptions& options, BenchReport& report) {
  for (const SettingInfo* setting : allSettings()) {
    try {
      measureSetting(stage, options, *setting, report);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::InvalidConfiguration) throw;
      warn(fmt::format("{} cannot be measured alone: {}", setting->key, error.what()));
    }
  }
}

/// Timestamps cost time, and one for each pass keeps passes from merging. So wall time, GPU time
/// and pass times each have their own frames.
BenchReport measureFrame(Stage& stage, const BenchOptions& options) {
  BenchReport report{.sway = options.sway, .marginal = options.marginal};
  FrameTimer timer(stage, stage.view.settings, motionOf(stage, options));
  timer.next(Timing::None);
  report.firstImageMs = millisecondsSinceStart();
  timer.run(options.warmUp, Timing::None);

  const std::vector<FrameSample> samples = timer.run(options.frames, Timing::None);
  report.frameMs = medianOf(samples, &FrameSample::frameMs);
  report.cpuMs = medianOf(samples, &FrameSample::cpuMs);
  if (!options.output.empty()) saveImage(timer.view().output().read(), options.output);

  std::vector<double> passTimes;
  if (stage.renderer.device().capabilities().timestamps) {
    report.gpuMs = medianGpuTime(timer.run(options.frames, Timing::Frame));
    passTimes = medianPassTimes(timer.run(options.frames, Timing::Passes));
    report.passSumMs = std::accumulate(passTimes.begin(), passTimes.end(), 0.0);
    report.copyMs =
        bareCopyTime(stage.renderer.device(), timer.view().report().renderSize, options.frames);
  }
  report.conditions = timer.conditions(options.warmUp, options.frames);
  for (const GraphReport::Pass& pass : report.conditions.frame.graph->passes) {
    if (!pass.culled) report.passes.push_back({pass.name, pass.module});
  }
  for (std::size_t pass = 0; pass < passTimes.size(); ++pass) {
    report.passes.at(pass).gpuMs = passTimes[pass];
  }
  return report;
}

}  // namespace

std::optional<double> EffectCost::gpuMs() const {
  return with.gpuMs && without.gpuMs ? std::optional(*with.gpuMs - *without.gpuMs) : std::nullopt;
}

std::int64_t EffectCost::targetBytes() const {
  return static_cast<std::int64_t>(with.targetBytes - without.targetBytes);
}

const Trial& SourceChoice::winner() const {
  return *std::ranges::min_element(trials, {}, &Trial::frameMs);
}

std::optional<std::string> offValue(const SettingInfo& setting, const Settings& settings) {
  const std::string value = weft::toText(settings.value(setting));
  if (setting.key.ends_with(".enabled") && value == "true") return "false";
  if (setting.key == "aa" && value != "none") return "none";
  if (setting.key == "exposure.mode" && value == "auto") return "manual";
  if (setting.key == "lut.file" && !value.empty()) return "";
  return std::nullopt;
}

BenchReport benchmark(Stage& stage, const BenchOptions& options) {
  BenchReport report = measureFrame(stage, options);
  if (options.marginal) measureMargins(stage, options, report);
  return report;
}

}  // namespace weft::app
