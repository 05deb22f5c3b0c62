#pragma once

#include <memory>
#include <optional>
#include <vector>
#include <weft/core/settings.hpp>
#include <weft/frame/executor.hpp>
#include <weft/frame/lease.hpp>
#include <weft/pipeline/frame_assembler.hpp>
#include <weft/pipeline/pick.hpp>
#include <weft/pipeline/reactive_mask.hpp>
#include <weft/scene/camera.hpp>

namespace weft {

inline const Setting<bool> aliasingSetting{
    "graph.aliasing", true,
    "Let transient textures with disjoint lifetimes share memory; it never changes a pixel"};

inline const Setting<double> resolutionScaleSetting{
    "resolution.scale", 1, 0.25, 1,
    "The scene's size as a share of the output's; with a target time, the most that it may be"};
inline const Setting<double> resolutionTargetSetting{
    "resolution.target_ms", 0, 0, 10000,
    "A GPU time for real-time frames to hold by lowering the scale; 0 is off"};
inline const Setting<double> memoryBudgetSetting{
    "memory.budget_mb", 0, 0, 1e9,
    "Refuse a frame whose targets, history and output pass so many MiB; 0 is no limit"};

/// What a view's last frame was made of.
struct FrameReport {
  std::vector<ModuleStatus> modules{};
  std::shared_ptr<const GraphReport> graph{};
  Size renderSize{};
  Size outputSize{};
  std::uint64_t historyBytes = 0;  ///< The view's own, and what the renderer keeps for all views.
  std::uint64_t outputBytes = 0;

  /// All the memory that frames like it hold, apart from the scene.
  [[nodiscard]] std::uint64_t residentBytes() const {
    return (graph ? graph->transientBytes : 0) + historyBytes + outputBytes;
  }
};

namespace renderer {
struct ViewStore;
}

/// A view's history, plan and textures. A copy starts with none.
class ViewMemory {
 public:
  ViewMemory();
  ViewMemory(const ViewMemory& other);
  ViewMemory(ViewMemory&& other) noexcept;
  ViewMemory& operator=(ViewMemory other) noexcept;
  ~ViewMemory();

 private:
  friend struct View;
  friend struct renderer::ViewStore;
  std::unique_ptr<renderer::ViewStore> store_;
  std::vector<Pick> picks_;
};

/// A camera with its own target, settings, pipeline and history. Keep it from frame to frame, and
/// change any member between frames.
struct View {
  Camera camera{};
  /// Of the texture that the renderer makes for it. With no pixels, the view is skipped.
  Size size{1280, 720};
  /// An 8- or 10-bit format gets sRGB with straight alpha. A float one gets scene-linear,
  /// premultiplied colour, after exposure and before tone mapping.
  Format format = Format::RGBA8Unorm;
  /// If it is set, it is drawn to in place of that texture, and gives the size and format.
  Texture target{};
  Settings settings{};
  /// Null stands for defaultForwardPlusPipeline().
  std::shared_ptr<const RenderPipeline> pipeline{};
  Timing timing = Timing::None;
  /// The part of `target` to draw to, if not all of it. The rest stays as it is.
  std::optional<Rect> viewport{};
  ViewMemory memory{};

  /// What the last frame was drawn to; empty before the first.
  [[nodiscard]] Texture output() const;
  /// Starts reading that back, and does not wait. Later frames do not disturb it.
  [[nodiscard]] Readback readOutput() const;
  /// Keeps the last frame's picture: while a copy of the lease lives, the view draws to another
  /// texture. Throws InvalidArgument unless the renderer made the output.
  [[nodiscard]] Lease leaseOutput() const;
  [[nodiscard]] FrameReport report() const;
  /// The newest that have arrived; with `wait`, the last frame's. It needs `timing`, and a device
  /// with timestamps.
  [[nodiscard]] std::optional<GpuTimes> gpuTimes(bool wait = false) const;

  /// Asks what the next frame shows at a pixel of the picture, counted from its top left.
  [[nodiscard]] Pick pick(uvec2 pixel);

  /// Tells the next successful frame what has changed abruptly, everywhere or in a region.
  ///
  ///     view.reset({.cause = ResetCause::Emissive}, {.nodes = {lamp}});
  void reset(Reset what, ResetRegion where = {}) const;
  /// Makes the next frame independent of earlier ones, exposure included.
  void resetHistory() const { reset({.cause = ResetCause::Restart}); }
};

}  // namespace weft
