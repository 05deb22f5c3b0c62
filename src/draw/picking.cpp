#include "picking.hpp"

#include <bit>

#include "detail_choice.hpp"
#include "draw_shaders.hpp"
#include "scene_tables.hpp"

namespace weft::draw {
namespace {

/// In rows, since one dimension holds only 65,535 workgroups.
Size threadsFor(std::uint32_t count) {
  constexpr std::uint32_t row = 65536;
  return {std::min(count, row), divideUp(count, row)};
}

}  // namespace

std::uint64_t roomFor(std::size_t count, std::size_t size) {
  return std::bit_ceil(count) * size;
}

Culling Culling::of(const DrawOrder& order, float allowedError, bool knowsHidden) {
  const std::uint32_t wordsInLevel = divideUp(order.entryCount(), 32U);
  const std::uint32_t words = wordsInLevel * order.levelCount();
  return {order.entryCount(),
          order.drawCount(),
          wordsInLevel,
          words,
          static_cast<std::uint32_t>(std::bit_width(words)) / 2,
          knowsHidden ? 1U : 0U,
          allowedError};
}

Culling Culling::of(const GpuScene& scene, const Lens& lens, Size size, double tolerance) {
  return of(scene.tables().order(), draw::allowedError(scene, lens, size.aspect(), tolerance));
}

IndirectQueue pick(Graph& graph, std::string_view name, const DrawOrder& order,
                   const Culling& culling, const std::function<void(PassBuilder&)>& declare) {
  static const Shader cull(shaders::draw, "weft/internal/cull.wgsl");
  static const Shader compact(shaders::draw, "weft/internal/compact_draws.wgsl");
  BufferHandle picks =
      graph.createBuffer({roomFor(culling.words + (culling.words >> culling.blockShift) + 1),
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
        pass.createBuffer({roomFor(culling.entries, sizeof(uvec2)), "visible records"});
    const BufferHandle draws = pass.createBuffer(
        {roomFor(culling.draws, sizeof(Commands::IndexedDraw)), "indirect draws"});
    return IndirectQueue{pass.store("records", records), pass.store("draws", draws)};
  });
}

IndirectQueue pickSeenBy(Graph& graph, const DrawContext& context, const Camera& camera, Size size,
                         const Culling& culling) {
  ViewUniforms view = context.uniforms;
  if (camera != context.camera || size != context.renderSize)
    view.setCamera(camera, camera.position(), size);
  return pick(graph, "CullFrustum", context.gpuScene.tables().order(), culling,
              [&](PassBuilder& pass) { pass.setUniform("view", view); });
}

}  // namespace weft::draw
