#pragma once

#include <weft/draw/draw_context.hpp>
#include <weft/frame/history.hpp>
#include <weft/frame/pass_context.hpp>

namespace weft {

/// Opaque drawables that the GPU has chosen, as indirect draws for SceneRenderer.
struct IndirectQueue {
  BufferHandle records{};
  BufferHandle draws{};

  /// For the pass that will draw it.
  void declare(PassBuilder& pass) const {
    pass.read(records, Usage::Vertex);
    pass.read(draws, Usage::Indirect);
  }
};

/// Whether the device can cull, and the scene has enough drawables for that to pay.
[[nodiscard]] bool cullsOnGpu(const DrawContext& context);

/// Culls against a camera's frustum alone, for a target of that size. Here and below, `tolerance`
/// chooses detail levels as in RenderQueue::cull.
[[nodiscard]] IndirectQueue pickInFrustum(Graph& graph, const DrawContext& context,
                                          const Camera& camera, Size size, double tolerance = 0);

/// Frustum and occlusion culling on the GPU, in two phases (Haar and Aaltonen 2015). The first
/// picks what was visible last frame. The second tests everything against the depth which that
/// left, and picks what the first missed, so nothing ever appears late. The CPU does no work for a
/// drawable. It needs Capabilities::indirectFirstInstance.
class OcclusionCuller {
 public:
  OcclusionCuller(Graph& graph, const DrawContext& context, History& history, double tolerance = 0);

  [[nodiscard]] IndirectQueue pickVisibleBefore();
  [[nodiscard]] IndirectQueue pickNewlyVisible(TextureHandle depth);

 private:
  Graph& graph_;
  const DrawContext& context_;
  Kept<BufferHandle> hidden_;
  float allowedError_;
};

}  // namespace weft
