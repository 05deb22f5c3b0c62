#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conditions.hpp"
#include "stage.hpp"

namespace weft::app {

/// Wall time since the process started, the dynamic linker's work included.
double millisecondsSinceStart();

struct FrameSample {
  double frameMs = 0;  ///< Until the GPU is drained.
  double cpuMs = 0;    ///< Until the frame is submitted.
  std::optional<GpuTimes> gpu{};
};

/// Draws real-time frames of a stage, one at a time, in a view of its own.
class FrameTimer {
 public:
  /// The camera's x is its rest value plus `sway` × sin(frame / 60).
  FrameTimer(Stage& stage, const Settings& settings, double sway = 0);

  FrameSample next(Timing timing);
  std::vector<FrameSample> run(std::uint32_t frames, Timing timing);

  [[nodiscard]] const View& view() const { return view_; }
  [[nodiscard]] Conditions conditions(std::uint32_t warmUp, std::uint32_t frames) const;

 private:
  Stage& stage_;
  View view_;
  double sway_;
  std::uint32_t frame_ = 0;
};

double median(std::vector<double> values);
double medianOf(const std::vector<FrameSample>& samples, double FrameSample::* time);
/// Nothing without timestamps.
std::optional<double> medianGpuTime(const std::vector<FrameSample>& samples);
/// For the last frame's passes, over the frames that ran the same ones. Empty without timestamps.
std::vector<double> medianPassTimes(const std::vector<FrameSample>& samples);

}  // namespace weft::app
