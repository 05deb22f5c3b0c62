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
  double cpuMs = 0;    ///< Until the scene is posed and the frame submitted.
  std::optional<GpuTimes> gpu{};
};

/// What changes from frame to frame. Time starts at the stage's, and steps by 1/60 s.
struct Motion {
  double sway = 0;  ///< The camera's x is its rest value plus this × sin(time).
  std::vector<ClipState> clips{};
};

/// Draws real-time frames of a stage, one at a time, in a view of its own.
class FrameTimer {
 public:
  FrameTimer(Stage& stage, const Settings& settings, Motion motion = {});

  FrameSample next(Timing timing);
  std::vector<FrameSample> run(std::uint32_t frames, Timing timing);

  [[nodiscard]] const View& view() const { return view_; }
  [[nodiscard]] Conditions conditions(std::uint32_t warmUp, std::uint32_t frames) const;

 private:
  Stage& stage_;
  View view_;
  Motion motion_;
  std::uint32_t frame_ = 0;
};

/// The GPU time of a pass that only copies half-float colour, which other passes can be held
/// against. It needs timestamps.
double bareCopyTime(const Device& device, Size size, std::uint32_t frames);

double median(std::vector<double> values);
double medianOf(const std::vector<FrameSample>& samples, double FrameSample::* time);
/// Nothing without timestamps.
std::optional<double> medianGpuTime(const std::vector<FrameSample>& samples);
/// For the last frame's passes, over the frames that ran the same ones. Empty without timestamps.
std::vector<double> medianPassTimes(const std::vector<FrameSample>& samples);

}  // namespace weft::app
