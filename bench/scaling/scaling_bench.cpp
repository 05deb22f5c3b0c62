// Times scenes of many kinds, small and large, and prints Markdown. See docs/performance.md.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <weft/io/image_file.hpp>

#include "frame_timer.hpp"
#include "scenes.hpp"
#include "text_table.hpp"
#include "values.hpp"

namespace {

using namespace weft;
using namespace weft::app;
using namespace scaling;

constexpr const char* usage = "usage: scaling_bench [WxH [FRAMES [FILTER [PICTURE]]]]";

struct Options {
  Size size{1920, 1080};
  std::uint32_t frames = 30;
  std::string filter{};   ///< Only rows whose name holds it.
  std::string picture{};  ///< Gets the last row's last frame.
};

struct Case {
  std::string name{};
  World (*build)(std::uint32_t count) = nullptr;
  std::vector<std::uint32_t> counts{};
  std::vector<const char*> enabled{};
  std::uint32_t views = 1;
  std::uint32_t magnification = 1;  ///< Of the picture's width and height.
};

std::vector<Case> allCases() {
  const std::vector<std::uint32_t> objects{1000, 10'000};
  return {{"still objects", stillObjects, objects},
          {"still objects and one moving", oneMovingObject, objects},
          {"moving objects", movingObjects, objects},
          {"objects, mostly hidden", hiddenObjects, {10'000, 100'000}},
          {"objects, a day in a minute", [](std::uint32_t count) { return movingSun(count, 60); },
           objects},
          {"objects, a day in 20 minutes",
           [](std::uint32_t count) { return movingSun(count, 1200); }, objects},
          {"objects at twice the width and height", stillObjects, objects, {}, 1, 2},
          {"objects in four views", stillObjects, objects, {}, 4},
          {"objects with SSR and SSGI", stillObjects, objects, {"ssr.enabled", "ssgi.enabled"}},
          {"point lights", pointLights, objects},
          {"skinned characters", skinnedCharacters, {20, 200}},
          {"textured materials", texturedMaterials, {50, 500}},
          {"masked cards", maskedCards, {5000, 50'000}},
          {"blended layers", blendedLayers, {4, 32}},
          {"instances", instances, {100'000, 1'000'000}},
          {"triangles in one mesh", triangles, {2'000'000, 20'000'000}}};
}

/// A world and its views.
class Player {
 public:
  Player(const Device& device, World world, const View& view, std::uint32_t views)
      : world_(std::move(world)), renderer_(device), views_(views, view) {
    // Detail levels are then made during the warm-up, and not beside timed frames.
    for (View& each : views_) each.settings.set("detail.wait", "true");
  }

  /// The CPU time includes the edits to the scene.
  FrameSample next(Timing timing = Timing::None) {
    const double time = frame_++ / 60.0;
    std::vector<View*> drawn;
    for (View& view : views_) {
      view.camera = world_.camera;
      view.camera.transform[3].x += 0.5 * std::sin(time) + 2 * static_cast<double>(drawn.size());
      view.timing = timing;
      drawn.push_back(&view);
    }
    const double start = millisecondsSinceStart();
    if (world_.animate) world_.animate(world_.scene, time);
    renderer_.render({world_.scene, time}, drawn).check();
    const double submitted = millisecondsSinceStart();
    renderer_.device().wait();
    return {.frameMs = millisecondsSinceStart() - start, .cpuMs = submitted - start};
  }

  std::vector<FrameSample> run(std::uint32_t frames) {
    std::vector<FrameSample> samples(frames);
    for (FrameSample& sample : samples) sample = next();
    return samples;
  }

  /// Long enough for a GPU to raise its clock, which falls while a large scene is being built.
  void warmUp() {
    run(2);
    for (const double end = millisecondsSinceStart() + 300; millisecondsSinceStart() < end;) next();
  }

  /// The modules that took the most GPU time in further frames, over all views.
  std::string costliestModules(std::uint32_t frames) {
    std::map<std::string, double> times;
    for (std::uint32_t frame = 0; frame < frames; ++frame) {
      next(Timing::Passes);
      for (const View& view : views_) {
        for (const GpuTimes::Pass& pass : view.gpuTimes(true).value_or(GpuTimes{}).passes)
          times[pass.module] += pass.milliseconds / frames;
      }
    }
    std::vector<std::string> costliest;
    while (costliest.size() < 3 && !times.empty()) {
      const auto most =
          std::ranges::max_element(times, {}, [](const auto& entry) { return entry.second; });
      costliest.push_back(fmt::format("{} {:.2f}", most->first, most->second));
      times.erase(most);
    }
    return joined(costliest);
  }

  View& view() { return views_.front(); }

 private:
  World world_;
  Renderer renderer_;
  std::vector<View> views_;
  std::uint32_t frame_ = 0;
};

std::string grouped(std::uint32_t count) {
  return count < 1000 ? std::to_string(count)
                      : fmt::format("{},{:03}", grouped(count / 1000), count % 1000);
}

void printRow(const std::vector<std::string>& cells) {
  fmt::print("| {} |\n", joined(cells, " | "));
  std::fflush(stdout);
}

void printHead(const std::vector<std::string>& titles) {
  fmt::print("\n");
  printRow(titles);
  printRow(std::vector<std::string>(titles.size(), "---"));
}

std::string figure(double milliseconds) {
  if (milliseconds >= 100) return fmt::format("{:.0f}", milliseconds);
  return fmt::format("{:.{}f}", milliseconds, milliseconds < 10 ? 2 : 1);
}

/// Unlike a median, it counts the work that only some frames do.
double meanOf(const std::vector<FrameSample>& samples, double FrameSample::* time) {
  double sum = 0;
  for (const FrameSample& sample : samples) sum += sample.*time;
  return sum / static_cast<double>(samples.size());
}

void timeCase(const Device& device, const Case& work, std::uint32_t count, const Options& options) {
  const std::string name = fmt::format("{} {}", grouped(count), work.name);
  if (name.find(options.filter) == std::string::npos) return;
  View view{
      .size = {options.size.width * work.magnification, options.size.height * work.magnification}};
  for (const char* key : work.enabled) view.settings.set(key, "true");
  Player player(device, work.build(count), view, work.views);
  const double first = player.next().frameMs;
  player.warmUp();
  const std::vector<FrameSample> samples = player.run(options.frames);
  printRow({name, figure(meanOf(samples, &FrameSample::frameMs)),
            figure(std::ranges::max(samples, {}, &FrameSample::frameMs).frameMs),
            figure(meanOf(samples, &FrameSample::cpuMs)), figure(first),
            player.costliestModules(divideUp(options.frames, 5U))});
  if (!options.picture.empty()) saveImage(player.view().output().read(), options.picture);
}

void timeSwitch(const std::string& effect, const Options& options) {
  const std::string key = effect + ".enabled";
  if (key.find(options.filter) == std::string::npos) return;
  // On a device of its own, which has yet to compile the effect.
  Player player(Device(), stillObjects(1000), {.size = options.size}, 1);
  const auto switchOn = [&] {
    player.view().settings.set(key, "false");
    player.run(3);
    player.view().settings.set(key, "true");
    // Some passes first run when there is history.
    return std::ranges::max(player.run(3), {}, &FrameSample::frameMs).frameMs;
  };
  const double first = switchOn();
  const double again = switchOn();
  printRow({fmt::format("`{}`", key), figure(first), figure(again),
            figure(meanOf(player.run(options.frames), &FrameSample::frameMs))});
}

Options optionsFrom(const std::vector<std::string>& words) {
  Options options;
  if (!words.empty()) options.size = parseSize(words[0]);
  if (words.size() > 1) options.frames = parseCount(words[1], 1, 100'000);
  if (words.size() > 2) options.filter = words[2];
  if (words.size() > 3) options.picture = words[3];
  if (words.size() > 4) throw UsageError("too many arguments");
  return options;
}

}  // namespace

int main(int argc, char** argv) try {
  const Options options = optionsFrom({argv + 1, argv + argc});
  const Device device;
  fmt::print("{}: {}, {} frames, in milliseconds\n", device.adapter().name, sizeText(options.size),
             options.frames);
  printHead({"Case", "Mean frame", "Worst", "CPU", "First", "Costliest modules"});
  for (const Case& work : allCases()) {
    for (const std::uint32_t count : work.counts) timeCase(device, work, count, options);
  }
  printHead({"Switched on", "The first time", "Again", "Later frames"});
  for (const char* effect : {"ao", "bloom", "fog", "shadows", "ssgi", "ssr"})
    timeSwitch(effect, options);
} catch (const UsageError& error) {
  fmt::print(stderr, "scaling_bench: {}\n{}\n", error.what(), usage);
  return 2;
} catch (const std::exception& error) {
  fmt::print(stderr, "scaling_bench: {}\n", error.what());
  return 1;
}
