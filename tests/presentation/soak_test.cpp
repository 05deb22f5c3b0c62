// Random frames, after which all handles and memory must be back where they were.
// WEFT_SOAK_FRAMES sets how many; docs/presentation.md has the long form.

#include <fmt/core.h>
#include <malloc.h>
#include <wgpu.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <deque>
#include <random>
#include <weft/gpu/webgpu.hpp>
#include <weft/scene/shapes.hpp>

#include "support/rendering.hpp"

namespace weft::test {
namespace {

struct Holdings {
  DeviceCounters counters;
  std::size_t nativeHandles = 0;
  std::size_t heapBytes = 0;

  static Holdings of(const Device& device) {
    device.wait();
    Holdings usage{device.counters()};
    WGPUGlobalReport report{};
    wgpuGenerateReport(nativeDevice(device).instance, &report);
    const WGPUHubReport& hub = report.hub;
    for (const WGPURegistryReport& registry :
         {hub.adapters, hub.devices, hub.queues, hub.pipelineLayouts, hub.shaderModules,
          hub.bindGroupLayouts, hub.bindGroups, hub.commandBuffers, hub.renderPipelines,
          hub.computePipelines, hub.querySets, hub.buffers, hub.textures, hub.textureViews,
          hub.samplers}) {
      usage.nativeHandles += registry.numKeptFromUser;
    }
    const struct mallinfo2 heap = mallinfo2();
    usage.heapBytes = heap.uordblks + heap.hblkhd;
    return usage;
  }

  [[nodiscard]] std::string text() const {
    const ObjectCounts& live = counters.live;
    return fmt::format(
        "{} textures, {} views, {} buffers, {} bind groups, {} pipelines, {} native handles, "
        "{} GPU bytes, {} heap bytes",
        live.textures, live.textureViews, live.buffers, live.bindGroups, live.pipelines,
        nativeHandles, counters.textureBytes + counters.bufferBytes, heapBytes);
  }
};

struct World {
  Scene scene;
  ImageId image = scene.addImage(Image({4, 4}, Format::RGBA8Unorm));
  std::array<MeshId, 3> meshes{
      scene.addMesh(shapes::sphere(0.3F, 8), {}),
      scene.addMesh(shapes::box(vec3(0.4F)), {.emissive = vec3(1), .emissiveMap = {image}}),
      scene.addMesh(shapes::quad(), {.baseColor = vec4(0.5F), .alphaMode = AlphaMode::Blend})};
  std::vector<NodeId> nodes;

  World() {
    scene.environment = Environment::uniform(vec3(0.3F));
    addSun(scene, {-1, -1, -1}, 2);
    scene.addNode({.transform = Transform{{1, 1, 2}}, .light = Light{}});
    for (const MeshId mesh : meshes) scene.addNode({.mesh = mesh});
  }
};

View smallView() {
  View view{.camera = frontCamera(1, Projection::Perspective), .size = {24, 16}};
  view.settings.set("shadows.size", "64");
  return view;
}

class Soak {
 public:
  /// A lavapipe run is short, and cannot afford to compile every effect for every device.
  explicit Soak(bool allEffects) : allEffects_(allEffects) {}

  [[nodiscard]] const Device& device() const { return renderer_.device(); }

  /// Long enough for every pool to let go of what it does not need.
  Holdings settle() {
    useBoth_ = true;
    world_ = {};
    views_ = {smallView(), smallView()};
    leases_.clear();
    readbacks_.clear();
    for (int frame = 0; frame < 80; ++frame) render();
    return Holdings::of(device());
  }

  void step() {
    if (oneIn(4)) editScene();
    if (oneIn(16)) editView(views_.at(below(2)));
    if (oneIn(16)) consume(views_.at(below(2)));
    render();
  }

  /// It comes amid work, with leases and readbacks outstanding.
  void loseDevice() {
    for (std::uint32_t left = 10 + below(50); left > 0; --left) step();
    device().simulateLoss();
    ASSERT_EQ(renderer_.render({world_.scene}, std::array{views_.data()}).status,
              FrameResult::Status::DeviceLost);
    readbacks_.clear();
  }

  /// So many random frames, and then what is held once they have settled.
  Holdings run(std::uint64_t frames) {
    for (std::uint64_t frame = 0; frame < frames; ++frame) {
      useBoth_ = oneIn(8);
      step();
    }
    return settle();
  }

 private:
  std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(random_() % limit); }
  bool oneIn(std::size_t odds) { return below(odds) == 0; }
  dmat4 somewhere() {
    const dvec3 place{below(200), below(200), below(200)};
    return Transform{place / 100.0 - 1.0 - world_.scene.origin()};
  }

  void render() {
    const std::array both{views_.data(), &views_[1]};
    renderer_.render({world_.scene, time_ += 0.01}, std::span(both).first(useBoth_ ? 2 : 1))
        .check();
  }

  void editScene() {
    Scene& scene = world_.scene;
    std::vector<NodeId>& nodes = world_.nodes;
    std::erase_if(nodes, [&](NodeId node) { return !scene.contains(node); });
    const MeshId mesh = world_.meshes.at(below(3));
    if (nodes.empty() || (nodes.size() < 40 && oneIn(4))) {
      const NodeId parent = !nodes.empty() && oneIn(4) ? nodes[below(nodes.size())] : NodeId();
      nodes.push_back(scene.addNode({.parent = parent, .transform = somewhere(), .mesh = mesh}));
      return;
    }
    const NodeId node = nodes[below(nodes.size())];
    switch (below(16)) {
      case 0:
      case 1:
        scene.removeNode(node);
        break;
      case 2:
        scene.teleport(node, somewhere());
        break;
      case 3:
        scene.setNode(node, {.transform = somewhere(), .mesh = mesh});
        break;
      case 4:
        scene.setInstances(node, std::vector(below(5), mat4(1)));
        break;
      case 5:
        scene.setImage(world_.image, Image({1 + below(8), 4}, Format::RGBA8Unorm));
        break;
      case 6:
        scene.setMesh(
            world_.meshes[0],
            {.primitives = {{std::make_shared<Geometry>(shapes::sphere(0.3F, 4 + 2 * below(8)))}}});
        break;
      case 7:
        rebase(dvec3(somewhere()[3]));
        break;
      default:
        scene.setTransform(node, somewhere());
    }
  }

  void rebase(const dvec3& offset) {
    world_.scene.rebase(offset);
    for (View& view : views_) view.camera.transform[3] -= dvec4(offset, 0);
  }

  void editView(View& view) {
    constexpr std::array toggles{"ao.enabled",  "bloom.enabled", "shadows.enabled",
                                 "fog.enabled", "ssr.enabled",   "ssgi.enabled"};
    switch (below(8)) {
      case 0:
        view.size = {below(48), 1 + below(32)};
        break;
      case 1:
        view.settings.set("resolution.scale", oneIn(2) ? "1" : "0.6");
        break;
      case 2:
        view.settings.set("aa", std::array{"taa", "fxaa", "none"}.at(below(3)));
        break;
      case 3:
        view.settings.set("exposure.mode", oneIn(2) ? "auto" : "manual");
        break;
      case 4:
        view.timing = oneIn(4) ? Timing::Frame : Timing::None;
        break;
      case 5:
        view.reset({.cause = oneIn(2) ? ResetCause::Cut : ResetCause::Emissive});
        break;
      default:
        view.settings.set(toggles.at(below(allEffects_ ? 6 : 3)), oneIn(2) ? "true" : "false");
    }
  }

  void consume(View& view) {
    if (!view.output()) return;
    leases_.push_back(view.leaseOutput());
    readbacks_.push_back(view.readOutput());
    if (leases_.size() > 2) leases_.pop_front();
    if (readbacks_.size() <= 2) return;
    if (oneIn(2)) {
      EXPECT_FALSE(readbacks_.front().bytes().empty());
    }
    readbacks_.pop_front();
  }

  bool allEffects_;
  bool useBoth_ = true;
  std::mt19937 random_{7};
  Renderer renderer_{DeviceOptions{.baseline = std::getenv("WEFT_BASELINE") != nullptr}};
  World world_;
  std::array<View, 2> views_;
  std::deque<Lease> leases_;
  std::deque<Readback> readbacks_;
  double time_ = 0;
};

TEST(Soak, HandlesAndMemoryReturnToTheirBaseline) {
  const char* asked = std::getenv("WEFT_SOAK_FRAMES");
  const std::uint64_t frames = asked != nullptr ? std::stoull(asked) : 400;
  const std::uint64_t lives = asked != nullptr ? 8 : 2;
  constexpr std::size_t heapSlack = std::size_t{4} << 20U;
  std::vector<std::uint64_t> ends{0, frames};
  std::generate_n(std::back_inserter(ends), lives - 1,
                  [random = std::mt19937(3), frames]() mutable { return random() % frames; });
  std::ranges::sort(ends);
  Soak soak(asked != nullptr);
  const Holdings baseline = soak.settle();
  fmt::print("baseline: {}\n", baseline.text());

  // A loss empties every cache, so each life is checked before it ends.
  std::size_t firstHeap = 0;
  std::size_t lastHeap = 0;
  for (std::uint64_t life = 0; life < lives; ++life) {
    const std::uint64_t length = ends[life + 1] - ends[life];
    const Holdings young = soak.run(length / 3);
    const Holdings used = soak.run(length - length / 3);
    fmt::print("at frame {}: {}\n", ends[life] + length / 3, young.text());
    fmt::print("at frame {}: {}\n", ends[life + 1], used.text());
    const std::uint64_t compiled =
        used.counters.created.pipelines - young.counters.created.pipelines;
    EXPECT_LT(used.heapBytes, young.heapBytes + (1 + compiled) * heapSlack);
    EXPECT_EQ(used.counters.live.textures, baseline.counters.live.textures);
    EXPECT_EQ(used.counters.live.textureViews, baseline.counters.live.textureViews);
    EXPECT_EQ(used.counters.live.buffers, baseline.counters.live.buffers);
    // Pipelines stay compiled, and with one may stay a group that binds only its uniforms.
    EXPECT_LE(used.counters.live.bindGroups - baseline.counters.live.bindGroups,
              used.counters.live.pipelines - baseline.counters.live.pipelines);
    EXPECT_EQ(used.counters.textureBytes, baseline.counters.textureBytes);
    EXPECT_EQ(used.counters.bufferBytes, baseline.counters.bufferBytes);

    soak.loseDevice();
    const Holdings fresh = soak.settle();
    fmt::print("reopened: {}\n", fresh.text());
    std::fflush(stdout);
    EXPECT_EQ(fresh.counters.live, baseline.counters.live);
    EXPECT_EQ(fresh.nativeHandles, baseline.nativeHandles);
    // The driver and the allocator keep some of what the first life makes them set up.
    if (life == 0) firstHeap = std::max(fresh.heapBytes, baseline.heapBytes);
    lastHeap = fresh.heapBytes;
  }
  // A leak adds up, whereas a driver may hold some megabytes for the length of one life.
  EXPECT_LT(lastHeap, firstHeap + heapSlack);
}

}  // namespace
}  // namespace weft::test
