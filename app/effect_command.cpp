#include "effect_command.hpp"

#include <chrono>
#include <iostream>
#include <thread>

#include "batch/delivery.hpp"
#include "batch/frame_modules.hpp"
#include "batch/input_files.hpp"
#include "batch/output_plan.hpp"
#include "batch/report.hpp"
#include "effect_player.hpp"
#include "file_watch.hpp"
#include "stage.hpp"
#include "text_table.hpp"
#include "values.hpp"
#include "window.hpp"

namespace weft::app {
namespace {

Effect effectFor(const Device& device, const Shader& shader, const EffectOptions& options) {
  Effect effect(device, {.fragment = shader});
  options.arguments.applyTo(device, {&effect, 1});
  return effect;
}

/// Draws the frames that are due. An effect that feeds back is played from frame 0, so that a
/// frame is the same in every range and shard.
void drawFrames(const Device& device, const Shader& shader, const EffectOptions& options,
                const OutputPlan& plan, Delivery& delivery) {
  const std::vector<std::uint32_t> due = plan.dueFrames(0, delivery.progress());
  if (due.empty()) return;
  InputFiles inputs;
  for (const std::string& path : shader.filesRead()) inputs.add(path);
  for (const auto& [name, path] : options.arguments.textures) inputs.add(path);
  for (const std::uint32_t frame : due) inputs.checkSpared(plan.outputsOf(0, frame).color);
  const Effect effect = effectFor(device, shader, options);
  const bool replays = feedsBack(effect);
  EffectPlayer player(device, effect, options.scissor);
  const std::string first = plan.outputsOf(0, due.front()).color;
  const Texture target = Texture::renderTarget(device, options.size, colorFormatFor(first));
  std::uint32_t next = 0;
  for (const std::uint32_t frame : due) {
    for (next = replays ? next : frame; next <= frame; ++next) {
      player.draw(target, {.time = options.time + next / options.batch.fps, .frame = next});
    }
    Encoder encoder(device);
    const Parcel parcel{.origin = {.file = options.file},
                        .outputs = plan.outputsOf(0, frame),
                        .color = encoder.read(target),
                        .endsVideo = frame == due.back()};
    encoder.submit();
    if (!delivery.add(parcel)) break;
  }
}

std::string writeImages(const EffectOptions& options) {
  const OutputPlan plan({.color = options.output}, {options.file}, options.batch, options.size);
  const Shader shader = Shader::fromFile(options.file);
  const Device device = PendingDevice(options.device).get();
  Progress progress(plan.imageCount(), plan.isBatch(), options.batch.events);
  Delivery delivery(progress, options.batch.fps);
  drawFrames(device, shader, options, plan, delivery);
  delivery.finish();
  return conclude(
      progress,
      {.output = options.output, .size = options.size, .samples = 1, .adapter = device.adapter()},
      options.json);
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
    return {device_, effectFor(device_, shader, options_), options_.scissor};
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
    std::this_thread::sleep_until(began + Seconds(1 / options.batch.fps));
  }
}

}  // namespace

std::string runEffect(const EffectOptions& options) {
  if (!options.output.empty()) return writeImages(options);
  if (options.batch.frames || options.json) throw UsageError("--frames and --json need -o");
  showWindow(options);
  return {};
}

NormalizedRect parseScissor(std::string_view text) {
  const std::vector<double> numbers = numbersIn(text);
  expect(numbers.size() == 4, "four fractions as X,Y,W,H", text);
  return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

}  // namespace weft::app
