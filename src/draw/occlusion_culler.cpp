#include <bit>
#include <weft/draw/occlusion_culler.hpp>

#include "detail_choice.hpp"
#include "draw_shaders.hpp"
#include "scene_tables.hpp"

namespace weft {
namespace {

/// As in weft/internal/cull.wgsl.
struct Culling {
  std::uint32_t entries;
  std::uint32_t draws;
  std::uint32_t slices;
  std::uint32_t wordsInLevel;
  std::uint32_t words;
  std::uint32_t blockShift;
  std::uint32_t knowsHidden;
  float allowedError;
  std::uint32_t omitted = ~0U;
};

/// In rows, since one dimension holds only 65,535 workgroups.
Size threadsFor(std::uint32_t count) {
  constexpr std::uint32_t row = 65536;
  return {std::min(count, row), divideUp(count, row)};
}

/// With room to grow, so that adding a drawable seldom changes the plan.
std::uint64_t bytesFor(std::size_t count, std::size_t size = sizeof(std::uint32_t)) {
  return std::bit_ceil(count) * size;
}

Culling cullingOf(const draw::DrawOrder& order, float allowedError, bool knowsHidden) {
  const std::uint32_t wordsInLevel = divideUp(order.entryCount(), 32U);
  const std::uint32_t words = wordsInLevel * order.levelCount();
  return {order.entryCount(),
          order.drawCount(),
          order.sliceCount(),
          wordsInLevel,
          words,
          static_cast<std::uint32_t>(std::bit_width(words)) / 2,
          knowsHidden ? 1U : 0U,
          allowedError};
}

/// `declare` gives the first pass what else it is to cull by.
template <class Declare>
IndirectQueue pick(Graph& graph, std::string_view name, const draw::DrawOrder& order,
                   const Culling& culling, const Declare& declare) {
  static const Shader cull(shaders::draw, "weft/internal/cull.wgsl");
  static const Shader compact(shaders::draw, "weft/internal/compact_draws.wgsl");
  BufferHandle picks =
      graph.createBuffer({bytesFor(culling.words + (culling.words >> culling.blockShift) + 1),
                          "picked drawables", true});
  graph.addPass(name, [&](PassBuilder& pass) {
    pass.setUniform("culling", culling);
    picks = pass.store("picks", picks);
    declare(pass);
    pass.setExecute([&order, count = culling.entries](PassContext& gpu) {
      order.bind(gpu);
      gpu.dispatch(cull, threadsFor(count));
    });
  });
  return graph.addPass("CompactDraws", [&](PassBuilder& pass) {
    pass.setUniform("culling", culling);
    pass.load("picked", picks);
    pass.setExecute([&order, count = std::max(culling.words, culling.draws)](PassContext& gpu) {
      order.bind(gpu);
      gpu.dispatch(compact, threadsFor(count));
    });
    const BufferHandle records =
        pass.createBuffer({bytesFor(culling.entries, sizeof(uvec2)), "visible records"});
    const BufferHandle draws = pass.createBuffer(
        {bytesFor(std::size_t{culling.draws} * culling.slices, sizeof(Commands::IndexedDraw)),
         "indirect draws"});
    return IndirectQueue{pass.store("records", records), pass.store("draws", draws)};
  });
}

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
                            Size size, double tolerance,
                            std::optional<std::uint32_t> omittedRecord) {
  const draw::DrawOrder& order = context.gpuScene.tables().order();
  const float allowed = draw::allowedError(context.gpuScene, camera.lens, size.aspect(), tolerance);
  ViewUniforms view = context.uniforms;
  if (camera != context.camera || size != context.renderSize)
    view.setCamera(camera, camera.position(), size);
  Culling culling = cullingOf(order, allowed, false);
  culling.omitted = omittedRecord.value_or(culling.omitted);
  return pick(graph, "CullFrustum", order, culling,
              [&](PassBuilder& pass) { pass.setUniform("view", view); });
}

OcclusionCuller::OcclusionCuller(Graph& graph, const DrawContext& context, History& history,
                                 double tolerance)
    : graph_(graph),
      context_(context),
      hidden_(history.keep("hidden drawables", bytesFor(context.gpuScene.drawableCount()))),
      allowedError_(draw::allowedError(context.gpuScene, context.camera.lens,
                                       context.renderSize.aspect(), tolerance)) {}

IndirectQueue OcclusionCuller::pickVisibleBefore() {
  const draw::DrawOrder& order = context_.gpuScene.tables().order();
  return pick(graph_, "CullFrustum", order, cullingOf(order, allowedError_, hidden_.valid),
              [&](PassBuilder& pass) { pass.load("hidden", hidden_.handle); });
}

IndirectQueue OcclusionCuller::pickNewlyVisible(TextureHandle depth) {
  const draw::DrawOrder& order = context_.gpuScene.tables().order();
  const BufferHandle occluders = addOccluders(graph_, depth);
  return pick(graph_, "CullOccluded", order, cullingOf(order, allowedError_, hidden_.valid),
              [&](PassBuilder& pass) {
                pass.load("occluders", occluders);
                hidden_.handle = pass.store("hidden", hidden_.handle);
              });
}

}  // namespace weft
