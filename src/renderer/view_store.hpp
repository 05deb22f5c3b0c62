#pragma once

#include <weft/renderer/renderer.hpp>

#include "adaptive_scale.hpp"
#include "records.hpp"

namespace weft::renderer {

/// What a renderer keeps for all its views.
struct Shared {
  explicit Shared(const Device& owner)
      : device(owner), pool(std::make_shared<ResourcePool>(owner)), history(owner) {}

  Device device;
  std::shared_ptr<ResourcePool> pool;
  std::unique_ptr<GpuScene> scene;  ///< Made for each generation of the device.
  History history;
};

/// The textures that the renderer makes for a view: one, and more while they are leased.
class Outputs {
 public:
  /// What the next frame is to draw to.
  [[nodiscard]] std::shared_ptr<const Texture> choose(const Device& device, Size size,
                                                      Format format) const;
  /// A frame has drawn to this one, or to none.
  void commit(std::shared_ptr<const Texture> drawn);
  [[nodiscard]] const std::shared_ptr<const Texture>& last() const { return last_; }

 private:
  // Any other owner of a pointer is a lease.
  std::shared_ptr<const Texture> last_;
  std::vector<std::shared_ptr<const Texture>> earlier_;
};

/// Everything behind a ViewMemory: what a view keeps from frame to frame.
struct ViewStore {
  explicit ViewStore(const Shared& shared)
      : pool(shared.pool), history(shared.device), executor(shared.pool) {}

  /// A new one if the view has none for this renderer.
  static ViewStore& of(View& view, const Shared& shared);
  /// Those that the next frame is to answer.
  static std::vector<Pick>& picksOf(View& view) { return view.memory.picks_; }

  std::shared_ptr<ResourcePool> pool;  ///< Tells which renderer it belongs to.
  History history;
  Executor executor;
  Graph graph;
  Blackboard blackboard;
  FrameAssembler assembler;
  RenderQueue queue;
  AdaptiveScale adaptive;
  Outputs outputs;
  ResetList requested;  ///< For the next successful frame.

  // Of the last successful frame.
  std::optional<ViewState> previous;
  Lease lease;
  std::uint32_t nextIndex = 0;
  Size renderSize;
  TextureShape outputShape;
  std::uint64_t sharedBytes = 0;
};

/// Builds, runs and commits one frame of one view, and fills in `result` if it is submitted.
/// `sampling` says which sample of an offline image it is, if it is one.
void drawView(Shared& shared, const FrozenFrame& frame, View& view, const FrameTime& sampling,
              FrameResult::ViewResult& result);

}  // namespace weft::renderer
