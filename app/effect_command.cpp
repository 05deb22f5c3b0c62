#include "effect_command.hpp"

#include <fmt/core.h>

#include <chrono>
#include <iostream>
#include <thread>
#include <weft/io/image_file.hpp>

#include "effect_player.hpp"
#include "file_watch.hpp"
#include "frame_timer.hpp"
#include "json_reports.hpp"
#include "stage.hpp"
#include "text_table.hpp"
#include "values.hpp"
#include "window.hpp"

namespace weft::app {
namespace {

EffectPlayer playerFor(const Device& device, const Shader& shader, const EffectOptions& options) {
  Effect effect(device, {.fragment = shader});
  options.arguments.applyTo(device, {&effect, 1});
  return {device, effect, options.scissor};
}

/// In a sequence, the output with its last run of `#` replaced by the frame's number.
std::string outputPath(const EffectOptions& options, std::uint32_t frame) {
  std::string path = options.output;
  if (!options.frames) return path;
  const std::size_t last = path.rfind('#');
  if (last == std::string::npos) {
    throw UsageError(fmt::format("--frames: '{}' has no #### for the frame's number", path));
  }
  const std::size_t first = path.find_last_not_of('#', last) + 1;
  return path.replace(first, last + 1 - first, fmt::format("{:0{}}", frame, last + 1 - first));
}

std::string writeImages(const EffectOptions& options) {
  const FrameRange range = options.frames.value_or(FrameRange{});
  const Format format = checkImageOutput(outputPath(options, range.first));
  const Shader shader = Shader::fromFile(options.file);
  const Device device = PendingDevice(options.device).get();
  EffectPlayer player = playerFor(device, shader, options);
  const Texture target = Texture::renderTarget(device, options.size, format);
  for (std::uint32_t frame = range.first; frame <= range.last; ++frame) {
    player.draw(target, {.time = options.time + frame / options.fps, .frame = frame});
    saveImage(target.read(), outputPath(options, frame));
  }
  if (!options.json) return {};
  return toJson(RenderReport{.output = options.output,
                             .size = options.size,
                             .samples = 1,
                             .adapter = device.adapter(),
                             .totalMs = millisecondsSinceStart()});
}

/// The effect as its files were when they were last good.
class LiveEffect {
 public:
  LiveEffect(Device device, const EffectOptions& options)
      : device_(std::move(device)), options_(options), player_(load()) {}

  [[nodiscard]] EffectPlayer& player() { return player_; }

  void reloadIfSaved(Window& window) {
    if (!files_.changed()) return;
    try {
      EffectPlayer next = load();
      // Some faults show only in drawing.
      next.draw(Texture::renderTarget(device_, {1, 1}, window.surface().format()), {});
      player_ = std::move(next);
      window.setTitle(options_.file);
      std::cerr << oneLine(options_.file) << ": reloaded\n";
    } catch (const std::runtime_error& error) {
      window.setTitle(error.what());
      std::cerr << oneLine(error.what()) << '\n';
    }
  }

 private:
  EffectPlayer load() {
    files_.add(options_.file);
    for (const auto& [name, path] : options_.arguments.textures) files_.add(path);
    const Shader shader = Shader::fromFile(options_.file);
    for (const std::string& path : shader.filesRead()) files_.add(path);
    return playerFor(device_, shader, options_);
  }

  Device device_;
  const EffectOptions& options_;
  FileWatch files_;
  EffectPlayer player_;
};

vec4 mouseOf(Window& window) {
  const vec2 pointer = window.pointer();
  const float height = pointer == vec2(0) ? 0 : static_cast<float>(window.surface().size().height);
  return {pointer.x, height - pointer.y, window.isHeld(Window::Button::Left),
          window.isHeld(Window::Button::Right)};
}

void showWindow(const EffectOptions& options) {
  using Seconds = std::chrono::duration<double>;
  const auto now = std::chrono::steady_clock::now;
  const Device device = PendingDevice(options.device).get();
  LiveEffect effect(device, options);
  Window window(device, options.size, options.file);
  const auto start = now();
  for (std::uint32_t frame = 0; window.update();) {
    const auto began = now();
    effect.reloadIfSaved(window);
    if (const Texture target = window.surface().acquire()) {
      effect.player().draw(target, {.time = options.time + Seconds(began - start).count(),
                                    .frame = frame++,
                                    .mouse = mouseOf(window)});
      window.surface().present();
    }
    std::this_thread::sleep_until(began + Seconds(1 / options.fps));
  }
}

}  // namespace

std::string runEffect(const EffectOptions& options) {
  if (!options.output.empty()) return writeImages(options);
  if (options.frames || options.json) throw UsageError("--frames and --json need -o");
  showWindow(options);
  return {};
}

FrameRange parseFrameRange(std::string_view text) {
  constexpr std::uint32_t maxFrame = 1'000'000'000;
  const std::size_t dash = text.find('-');
  expect(dash != std::string_view::npos, "FIRST-LAST", text);
  const std::uint32_t first = parseCount(text.substr(0, dash), 0, maxFrame);
  return {first, parseCount(text.substr(dash + 1), first, maxFrame)};
}

double parseFrameRate(std::string_view text) {
  const double rate = parseReal(text);
  expect(rate >= 0.01, "at least 0.01 frames a second", text);
  return rate;
}

NormalizedRect parseScissor(std::string_view text) {
  const std::vector<double> numbers = numbersIn(text);
  expect(numbers.size() == 4, "four fractions as X,Y,W,H", text);
  return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

}  // namespace weft::app
