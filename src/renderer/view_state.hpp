#pragma once

#include <array>
#include <weft/renderer/view.hpp>

#include "adaptive_scale.hpp"

namespace weft::renderer {

/// What a renderer keeps for all its views.
struct Shared {
  explicit Shared(const Device& owner)
      : device(owner), pool(std::make_shared<ResourcePool>(owner)), scene(owner), history(owner) {}

  Device device;
  std::shared_ptr<ResourcePool> pool;
  GpuScene scene;
  History history;
  float preExposure = 1;
  /// The submissions that the GPU may still be working on, oldest first.
  std::array<std::uint64_t, 4> inFlight{};
};

/// Everything behind a ViewMemory.
struct ViewState {
  explicit ViewState(const Shared& shared)
      : pool(shared.pool), history(shared.device), executor(shared.pool) {}

  /// What the next frame needs of the last successful one.
  struct Previous {
    Camera camera;
    Size size;
    double time;
    std::uint64_t scene;
    std::uint64_t instant;
  };

  std::shared_ptr<ResourcePool> pool;  ///< Tells which renderer it belongs to.
  History history;
  Executor executor;
  Graph graph;
  Blackboard blackboard;
  FrameAssembler assembler;
  RenderQueue queue;
  AdaptiveScale adaptive;
  Texture ownTarget;

  std::optional<Previous> previous;
  std::uint32_t nextIndex = 0;
  Size renderSize;
  TextureShape outputShape;
  std::uint64_t sharedBytes = 0;

  /// Those that the next frame is to answer.
  static std::vector<Pick>& picksOf(View& view) { return view.memory.picks_; }

  void reset() {
    history.reset();
    previous.reset();
    nextIndex = 0;
  }
};

/// Builds, runs and commits one frame of one view. False if the view has no pixels.
bool drawView(Shared& shared, const Scene& scene, View& view, ViewState& state, FrameTime time);

}  // namespace weft::renderer
