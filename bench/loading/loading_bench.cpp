// Ten times the nodes, triangles, materials or textures may cost twelve times the time and memory.
// Each benchmark measures a file and one ten times its size, and is an error past that.
#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <limits>
#include <weft/io/gltf.hpp>
#include <weft/renderer/renderer.hpp>
#include <weft/scene/framing.hpp>

#include "generated_gltf.hpp"

namespace {

using namespace weft;
using bench::Contents;

constexpr double mostGrowth = 12;

/// A line of /proc/self/status.
double residentMebibytes(std::string_view field) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(field)) return std::stod(line.substr(field.size())) / 1024;
  }
  return 0;
}

struct Cost {
  double seconds = std::numeric_limits<double>::infinity();
  double mebibytes = std::numeric_limits<double>::infinity();  ///< Resident, at the peak.
};

/// The least of three rounds, of which the first also compiles shaders.
Cost costOf(const Contents& contents, bool draws) {
  const std::string path =
      std::filesystem::temp_directory_path() / fmt::format("weft-bench-{}.glb", getpid());
  bench::writeGltf(contents, path);
  Cost least;
  for (int round = 0; round < 3; ++round) {
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << 5;  // The peak starts again from here.
    const double before = residentMebibytes("VmRSS:");
    const auto start = std::chrono::steady_clock::now();
    const Scene scene = loadGltf(path);
    if (draws) {
      static const Device device;
      View view{.camera = defaultCamera(scene, 1), .size = {64, 64}};
      Renderer(device).render(scene, view, 0);
      device.wait();
    }
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    least = {std::min(least.seconds, time.count()),
             std::min(least.mebibytes, residentMebibytes("VmHWM:") - before)};
  }
  std::filesystem::remove(path);
  return least;
}

void compare(benchmark::State& state, const Contents& small, const Contents& large) {
  const bool draws = state.range() != 0;
  while (state.KeepRunning()) {
    const Cost before = costOf(small, draws);
    const Cost after = costOf(large, draws);
    const double time = after.seconds / before.seconds;
    const double memory = after.mebibytes / before.mebibytes;
    state.SetIterationTime(after.seconds);
    state.counters = {{"MiB", after.mebibytes}, {"timeGrowth", time}, {"memoryGrowth", memory}};
    if (std::max(time, memory) <= mostGrowth) continue;
    state.SkipWithError(
        fmt::format("the time grew {:.1f}-fold, and the memory {:.1f}-fold", time, memory).c_str());
  }
}

/// Loading alone, and then loading, framing and a first small frame.
void bothStages(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgName("firstFrame")
      ->DenseRange(0, 1)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

void nodes(benchmark::State& state) {
  compare(state, {.nodes = 30'000}, {.nodes = 300'000});
}

void triangles(benchmark::State& state) {
  compare(state, {.triangles = 1'000'000}, {.triangles = 10'000'000});
}

void materials(benchmark::State& state) {
  compare(state, {5'000, 5'000}, {50'000, 50'000});
}

void textures(benchmark::State& state) {
  compare(state, {300, 300, 300}, {3'000, 3'000, 3'000});
}

BENCHMARK(nodes)->Apply(bothStages);
BENCHMARK(triangles)->Apply(bothStages);
BENCHMARK(materials)->Apply(bothStages);
BENCHMARK(textures)->Apply(bothStages);

}  // namespace
