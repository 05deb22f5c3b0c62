#include "adaptive_scale.hpp"

#include <algorithm>
#include <utility>

namespace weft::renderer {

double AdaptiveScale::choose(const Settings& settings, const Device& device, Executor& executor) {
  const ResolutionController::Options options{.targetMs = settings.get(resolutionTargetSetting),
                                              .minScale = resolutionScaleSetting.info().min,
                                              .maxScale = settings.get(resolutionScaleSetting),
                                              .timestamps = device.capabilities().timestamps};
  if (options.targetMs == 0) {
    controller_.reset();
    return options.maxScale;
  }
  const Clock::time_point now = Clock::now();
  if (!controller_ || controller_->options() != options) {
    lastReading_ = now;
    firstWanted_ = runs_;
    return controller_.emplace(options).scale();
  }

  const double seconds = std::chrono::duration<double>(now - lastReading_).count();
  double milliseconds = 1000 * seconds;
  if (options.timestamps) {
    const std::optional<GpuTimes>& times = executor.times();
    if (!times || times->run < firstWanted_) return controller_->scale();
    firstWanted_ = times->run + 1;
    milliseconds = times->milliseconds;
  }
  lastReading_ = now;
  // A pause between frames is not time spent under this load.
  const double longest = std::max(0.1, 4 * milliseconds / 1000);
  if (controller_->update(milliseconds, std::min(seconds, longest))) firstWanted_ = runs_;
  return controller_->scale();
}

void AdaptiveScale::noteRun(bool offline) {
  ++runs_;
  if (offline) firstWanted_ = runs_;
}

}  // namespace weft::renderer
