#include "frame_timer.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>
#include <weft/frame/pixel_pass.hpp>

namespace weft::app {
namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr double framesPerSecond = 60;

// Before this runs, the process has only been loading libraries, which its CPU time measures. The
// kernel's start time would also count a shell's earlier commands, when the shell ends in exec.
const auto processStart =
    Clock::now() - Milliseconds(1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC);

bool samePasses(const GpuTimes& a, const GpuTimes& b) {
  return std::ranges::equal(a.passes, b.passes, {}, &GpuTimes::Pass::name, &GpuTimes::Pass::name);
}

}  // namespace

double millisecondsSinceStart() {
  return Milliseconds(Clock::now() - processStart).count();
}

FrameTimer::FrameTimer(Stage& stage, const Settings& settings, Motion motion)
    : stage_(stage), view_(stage.view), motion_(std::move(motion)) {
  view_.settings = settings;
}

FrameSample FrameTimer::next(Timing timing) {
  const double time = stage_.time + frame_++ / framesPerSecond;
  view_.camera.transform[3].x = stage_.view.camera.position().x + motion_.sway * std::sin(time);
  view_.timing = timing;
  for (ClipState& clip : motion_.clips) clip.time = time;

  const double start = millisecondsSinceStart();
  if (!motion_.clips.empty()) poseScene(stage_.scene, motion_.clips);
  stage_.renderer.render(stage_.scene, view_, time);
  const double submitted = millisecondsSinceStart();
  stage_.renderer.device().wait();
  const double drained = millisecondsSinceStart();
  return {.frameMs = drained - start,
          .cpuMs = submitted - start,
          .gpu = timing == Timing::None ? std::nullopt : view_.gpuTimes(true)};
}

std::vector<FrameSample> FrameTimer::run(std::uint32_t frames, Timing timing) {
  std::vector<FrameSample> samples(frames);
  for (FrameSample& sample : samples) sample = next(timing);
  return samples;
}

Conditions FrameTimer::conditions(std::uint32_t warmUp, std::uint32_t frames) const {
  return {.adapter = stage_.renderer.device().adapter(),
          .frame = view_.report(),
          .warmUp = warmUp,
          .frames = frames};
}

double bareCopyTime(const Device& device, Size size, std::uint32_t frames) {
  const Shader copy = Shader::fromText(R"(#include "weft/pixel_pass.wgsl"
var source: texture_2d<f32>;
fn shadePixel(pixel: vec2u) -> vec4f { return textureLoad(source, pixel, 0); })");
  const Texture source = Texture::renderTarget(device, size, Format::RGBA16Float);
  const Texture target = Texture::renderTarget(device, size, Format::RGBA16Float);
  Executor executor(device);
  Graph graph;
  graph.reset(size);
  graph.addPass("Copy", [&](PassBuilder& pass) {
    pass.sample("source", graph.importTexture("source", source));
    graph.markOutput(shadePixels(pass, device, copy, graph.importTexture("target", target)));
  });
  std::vector<double> times(frames);
  for (double& time : times) {
    executor.run(graph, {.timing = Timing::Passes});
    time = executor.times(true).value_or(GpuTimes{}).milliseconds;
  }
  return median(std::move(times));
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values.at((values.size() - 1) / 2) + values.at(values.size() / 2)) / 2;
}

double medianOf(const std::vector<FrameSample>& samples, double FrameSample::* time) {
  std::vector<double> times(samples.size());
  std::ranges::transform(samples, times.begin(), time);
  return median(std::move(times));
}

std::optional<double> medianGpuTime(const std::vector<FrameSample>& samples) {
  std::vector<double> times;
  for (const FrameSample& sample : samples) {
    if (sample.gpu) times.push_back(sample.gpu->milliseconds);
  }
  return times.empty() ? std::nullopt : std::optional(median(std::move(times)));
}

std::vector<double> medianPassTimes(const std::vector<FrameSample>& samples) {
  if (samples.empty() || !samples.back().gpu) return {};
  const GpuTimes& last = *samples.back().gpu;
  std::vector<std::vector<double>> times(last.passes.size());
  for (const FrameSample& sample : samples) {
    if (!sample.gpu || !samePasses(*sample.gpu, last)) continue;
    for (std::size_t pass = 0; pass < times.size(); ++pass) {
      times[pass].push_back(sample.gpu->passes[pass].milliseconds);
    }
  }
  std::vector<double> medians(times.size());
  std::ranges::transform(times, medians.begin(), median);
  return medians;
}

}  // namespace weft::app
