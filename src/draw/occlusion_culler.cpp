#include <bit>
#include <weft/draw/depth_pyramid.hpp>
#include <weft/draw/occlusion_culler.hpp>

#include "draw_shaders.hpp"
#include "scene_tables.hpp"

namespace weft {
namespace {

// As in weft/internal/cull.wgsl.
constexpr std::uint32_t pyramidShift = 3;
constexpr std::uint32_t wordsInBlock = 32;

struct Culling {
  std::uint32_t entries;
  std::uint32_t draws;
  std::uint32_t words;
  std::uint32_t knowsHidden;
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

}  // namespace

OcclusionCuller::OcclusionCuller(Graph& graph, const DrawContext& context, History& history)
    : graph_(graph),
      context_(context),
      hidden_(history.keep("hidden drawables", bytesFor(context.gpuScene.drawableCount()))) {}

IndirectQueue OcclusionCuller::pickVisibleBefore() {
  return pick({});
}

IndirectQueue OcclusionCuller::pickNewlyVisible(TextureHandle depth) {
  return pick(addDepthPyramid(graph_, depth, {"occluder pyramid", false, pyramidShift}));
}

IndirectQueue OcclusionCuller::pick(TextureHandle pyramid) {
  static const Shader cull(shaders::draw, "weft/internal/cull.wgsl");
  const draw::DrawOrder& order = context_.gpuScene.tables().order();
  const Culling culling{order.opaqueCount(), static_cast<std::uint32_t>(order.batches().size()),
                        divideUp(order.opaqueCount(), 32U), hidden_.valid ? 1U : 0U};
  BufferHandle picks =
      graph_.createBuffer({bytesFor(culling.words + divideUp(culling.words, wordsInBlock) + 1),
                           "picked drawables", true});

  graph_.addPass(pyramid ? "CullOccluded" : "CullFrustum", [&](PassBuilder& pass) {
    pass.setUniform("culling", culling);
    picks = pass.store("picks", picks);
    if (pyramid) {
      pass.sample("pyramid", pyramid);
      hidden_.handle = pass.store("hidden", hidden_.handle);
    } else {
      pass.load("hidden", hidden_.handle);
    }
    pass.setExecute([&order, culling](PassContext& gpu) {
      order.bind(gpu);
      gpu.dispatch(cull.entry("pickDrawables"), threadsFor(culling.entries));
    });
  });
  return graph_.addPass("CompactDraws", [&](PassBuilder& pass) {
    pass.setUniform("culling", culling);
    pass.load("picked", picks);
    pass.setExecute([&order, culling](PassContext& gpu) {
      order.bind(gpu);
      gpu.dispatch(cull.entry("compact"), threadsFor(std::max(culling.words, culling.draws)));
    });
    const BufferHandle records = pass.createBuffer({bytesFor(culling.entries), "visible records"});
    const BufferHandle draws = pass.createBuffer(
        {bytesFor(culling.draws, sizeof(Commands::IndexedDraw)), "indirect draws"});
    return IndirectQueue{pass.store("records", records), pass.store("draws", draws)};
  });
}

}  // namespace weft
