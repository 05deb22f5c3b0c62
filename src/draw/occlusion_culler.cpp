#include <weft/draw/occlusion_culler.hpp>

#include "detail_choice.hpp"
#include "draw_shaders.hpp"
#include "picking.hpp"
#include "scene_tables.hpp"

namespace weft {
namespace {

/// As weft/internal/occluders.wgsl lays it out.
BufferHandle addOccluders(Graph& graph, TextureHandle depth) {
  static const Shader reduce(shaders::draw, "weft/internal/reduce_occluders.wgsl");
  constexpr std::uint32_t coarsestCell = 256;
  constexpr std::uint32_t threadSide = 16;
  constexpr std::uint64_t cellsUnderCoarsest = 1 + 4 + 16 + 64 + 256 + 1024;
  const Size size = graph.sizeOf(depth);
  const uvec2 pixels(size.width, size.height);
  const uvec2 coarsest = divideUp(pixels, uvec2(coarsestCell));
  return graph.addPass("ReduceOccluders", [&](PassBuilder& pass) {
    pass.sample("depth", depth);
    pass.setExecute([threads = divideUp(pixels, uvec2(threadSide))](PassContext& gpu) {
      gpu.dispatch(reduce, Size{threads.x, threads.y});
    });
    return pass.store("reduced",
                      pass.createBuffer({4 * cellsUnderCoarsest * coarsest.x * coarsest.y,
                                         "occluder pyramid", true}));
  });
}

}  // namespace

bool cullsOnGpu(const DrawContext& context) {
  // With fewer, the passes cost more than they save, and the CPU also sorts them near to far.
  constexpr std::uint32_t fewest = 256;
  return context.device.capabilities().indirectFirstInstance &&
         context.gpuScene.drawableCount() >= fewest;
}

IndirectQueue pickInFrustum(Graph& graph, const DrawContext& context, const Camera& camera,
                            Size size, double tolerance) {
  return draw::pickSeenBy(graph, context, camera, size,
                          draw::Culling::of(context.gpuScene, camera.lens, size, tolerance));
}

OcclusionCuller::OcclusionCuller(Graph& graph, const DrawContext& context, History& history,
                                 double tolerance)
    : graph_(graph),
      context_(context),
      hidden_(history.keep("hidden drawables", draw::roomFor(context.gpuScene.drawableCount()))),
      allowedError_(draw::allowedError(context.gpuScene, context.camera.lens,
                                       context.renderSize.aspect(), tolerance)) {}

IndirectQueue OcclusionCuller::pickVisibleBefore() {
  const draw::DrawOrder& order = context_.gpuScene.tables().order();
  return pick(graph_, "CullFrustum", order, draw::Culling::of(order, allowedError_, hidden_.valid),
              [&](PassBuilder& pass) { pass.load("hidden", hidden_.handle); });
}

IndirectQueue OcclusionCuller::pickNewlyVisible(TextureHandle depth) {
  const draw::DrawOrder& order = context_.gpuScene.tables().order();
  const BufferHandle occluders = addOccluders(graph_, depth);
  return pick(graph_, "CullOccluded", order, draw::Culling::of(order, allowedError_, hidden_.valid),
              [&](PassBuilder& pass) {
                pass.load("occluders", occluders);
                hidden_.handle = pass.store("hidden", hidden_.handle);
              });
}

}  // namespace weft
