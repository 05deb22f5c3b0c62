#pragma once

#include <chrono>
#include <weft/renderer/resolution_controller.hpp>
#include <weft/renderer/view.hpp>

namespace weft::renderer {

/// Feeds a view's real frame times to a ResolutionController. It goes by the wall clock, since the
/// caller's may be paused or run at any speed.
class AdaptiveScale {
 public:
  /// For the next real-time frame.
  double choose(const Settings& settings, const Device& device, Executor& executor);
  /// What that frame must measure.
  [[nodiscard]] Timing timing() const { return controller_ ? Timing::Frame : Timing::None; }
  /// Counts a run of the executor, whether or not `choose` preceded it.
  void noteRun(bool offline);

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<ResolutionController> controller_;
  Clock::time_point lastReading_;
  std::uint64_t runs_ = 0;
  /// Times arrive late: those of earlier runs were taken, or are of another scale.
  std::uint64_t firstWanted_ = 0;
};

}  // namespace weft::renderer
