#include <algorithm>
#include <weft/core/error.hpp>
#include <weft/draw/scene_renderer.hpp>

#include "draw_shaders.hpp"
#include "scene_tables.hpp"

namespace weft {

using namespace draw;
using Phase = SceneRenderer::Phase;

namespace {

double toleranceFor(const DrawContext& context, const Camera& camera) {
  return camera == context.camera ? context.detailTolerance : 0;
}

/// Issues a queue's draws, and changes only the state that differs between them.
class BatchDrawer {
 public:
  BatchDrawer(const SceneTables& tables, Commands& commands, Shader shader, Phase phase,
              const DrawOptions& options)
      : tables_(tables),
        commands_(commands),
        shader_(std::move(shader)),
        phase_(phase),
        options_(options) {
    if (drawsCorners()) shader_ = shader_.define("CORNER_INDICES");
    if (options.material) {
      override_ = tables.materials.stateOf(*options.material);
      commands.setUniform("overrideMaterial", tables.materials.recordOf(*options.material));
    }
  }

  void draw(const RenderQueue::Draw& draw) {
    const Batch& batch = tables_.drawables.batch(draw.batch);
    if (phase_ == Phase::GlassCoverage && !batch.transmits) return;
    const AlphaMode alphaMode = override_ ? override_->alphaMode : batch.alphaMode;
    const Cull cull = cullOf(batch, override_ ? override_->doubleSided : batch.doubleSided);
    const Piece& piece = batch.piece;
    Commands::IndexedDraw indexed = batch.draw(draw.first, draw.count, draw.level);
    if (unfilledIndices_ > 3 * trianglesInFilling) {
      commands_.startFilling();
      unfilledIndices_ = 0;
    }
    unfilledIndices_ += std::uint64_t{indexed.indices} * indexed.instances;
    if (cull == Cull::Back || alphaMode != AlphaMode::Blend ||
        piece.topology != Topology::Triangles) {
      prepare(batch, alphaMode, cull);
      commands_.drawIndexed(indexed);
      return;
    }
    // Blending needs the far side first, which is exact for convex shapes.
    for (indexed.instances = 1; indexed.firstInstance < draw.first + draw.count;
         ++indexed.firstInstance) {
      for (const Cull side : {Cull::Front, Cull::Back}) {
        prepare(batch, alphaMode, side);
        commands_.drawIndexed(indexed);
      }
    }
  }

  void drawIndirect(const Buffer& draws) {
    const std::span<const DrawOrder::Run> runs = tables_.order().runs();
    const auto batchOf = [&](const DrawOrder::Run& run) -> const Batch& {
      return tables_.drawables.batch(run.batch);
    };
    const auto keyOfRun = [&](const DrawOrder::Run& run) {
      const Batch& batch = batchOf(run);
      return std::pair(batch.piece.page,
                       keyOf(batch, batch.alphaMode, cullOf(batch, batch.doubleSided)));
    };
    for (auto first = runs.begin(), end = first; first != runs.end(); first = end) {
      end = std::find_if(first, runs.end(),
                         [&](const auto& run) { return keyOfRun(run) != keyOfRun(*first); });
      const Batch& batch = batchOf(*first);
      prepare(batch, batch.alphaMode, cullOf(batch, batch.doubleSided));
      drawInParts(draws, first->draws.first, end[-1].draws.end());
    }
  }

 private:
  static constexpr std::uint32_t none = ~0U;
  static constexpr std::uint64_t trianglesInFilling = 20'000;
  /// All that chooses the program: the bin if it matters, the culling, mirroring and topology.
  using Key = std::tuple<std::uint32_t, Cull, bool, Topology>;

  /// Only the GPU knows how many triangles these have. Each start of filling goes over the targets
  /// again, which pays only for a crowd.
  void drawInParts(const Buffer& draws, std::uint32_t first, std::uint32_t end) {
    constexpr std::uint32_t fewestInstancesInDraw = 64;
    constexpr std::uint32_t parts = 10;
    const DrawOrder& order = tables_.order();
    const bool splits = tables_.device.adapter().software &&
                        order.entryCount() / order.drawCount() >= fewestInstancesInDraw;
    const std::uint32_t length = divideUp(order.drawCount(), splits ? parts : 1);
    while (first < end) {
      const std::uint32_t count = std::min(end - first, length - first % length);
      if (first > 0 && first % length == 0) commands_.startFilling();
      commands_.drawIndexedIndirect(draws, first, count);
      first += count;
    }
  }

  [[nodiscard]] Cull cullOf(const Batch& batch, bool doubleSided) const {
    if (options_.fromOutside && batch.isSolid() && !override_) return Cull::Back;
    return options_.doubleSided || doubleSided ? Cull::None : Cull::Back;
  }

  [[nodiscard]] Key keyOf(const Batch& batch, AlphaMode alphaMode, Cull cull) const {
    const bool needsMaterial = shades() || alphaMode == AlphaMode::Mask;
    return {needsMaterial ? batch.bin : none, cull, batch.mirrored, batch.piece.topology};
  }

  [[nodiscard]] bool shades() const {
    return phase_ == Phase::Opaque || phase_ == Phase::Transparent;
  }

  [[nodiscard]] bool drawsCorners() const {
    return phase_ == Phase::Visibility && tables_.drawables.geometry().hasCorners();
  }

  void prepare(const Batch& batch, AlphaMode alphaMode, Cull cull) {
    if (std::exchange(page_, batch.piece.page) != page_) {
      const Page& page = tables_.drawables.geometry().page(page_);
      page.bind(commands_);
      commands_.setVertexBuffer(0, page.vertices.buffer());
      commands_.setIndexBuffer((drawsCorners() ? page.corners : page.words).buffer());
    }
    const Key key = keyOf(batch, alphaMode, cull);
    if (std::exchange(key_, key) == key) return;

    Shader shader = shader_;
    if (std::get<std::uint32_t>(key) != none) {
      const Bin& bin = tables_.drawables.bin(batch.bin);
      const MaterialVariant& variant = override_ ? *override_->variant : *bin.variant;
      variant.bind(commands_);
      shader = override_ ? variant.specialize(shader) : bin.specialize(shader);
    }
    if (batch.piece.topology != Topology::Triangles) shader = shader.define("LIFTS_OFF_SURFACES");
    commands_.setProgram(shader, stateFor(batch, alphaMode == AlphaMode::Blend, cull));
  }

  [[nodiscard]] RenderState stateFor(const Batch& batch, bool blends, Cull cull) const {
    constexpr std::array modes{DrawMode::Triangles, DrawMode::Lines, DrawMode::Points};
    blends = blends && shades();
    return {.mode = modes.at(static_cast<std::size_t>(batch.piece.topology)),
            .cull = cull,
            .frontIsClockwise = batch.mirrored,
            .depthTest = options_.depthTest.value_or(DepthTest::NearerOrEqual),
            .depthWrite = options_.depthWrite.value_or(!blends),
            .depthClamp = options_.depthClamp,
            .blend = options_.blend.value_or(blends ? Blend::premultiplied() : Blend()),
            .streams = {{{16, false, {VertexFormat::Float32x3, VertexFormat::Uint32}},
                         {8, true, {VertexFormat::Uint32, VertexFormat::Uint32}}}}};
  }

  const SceneTables& tables_;
  Commands& commands_;
  Shader shader_;
  Phase phase_;
  const DrawOptions& options_;
  std::optional<MaterialState> override_;
  std::uint32_t page_ = none;
  std::uint64_t unfilledIndices_ = 0;
  std::optional<Key> key_;
};

}  // namespace

const RenderQueue& SceneRenderer::cull(const Camera& camera, const DrawableFilter& filter) {
  RenderQueue& queue = createQueue();
  queue.cull(context_.gpuScene, camera, commands_.targetSize().aspect(), filter,
             toleranceFor(context_, camera));
  static_cast<void>(queue.opaque());
  return queue;
}

RenderQueue& SceneRenderer::createQueue() {
  return queues_.emplace_back();
}

void SceneRenderer::renderScene(const RenderQueue& queue, const DrawOptions& options) {
  renderOpaque(queue, options);
  renderTransparent(queue, options);
}

void SceneRenderer::renderOpaque(const RenderQueue& queue, const DrawOptions& options) {
  renderLit(queue, Phase::Opaque, options);
}

void SceneRenderer::renderTransparent(const RenderQueue& queue, const DrawOptions& options) {
  renderLit(queue, Phase::Transparent, options);
}

void SceneRenderer::renderDepth(const RenderQueue& queue, const DrawOptions& options) {
  render(queue, Phase::Coverage, depthShader(), options);
}

void SceneRenderer::renderGlassDepth(const RenderQueue& queue, const DrawOptions& options) {
  render(queue, Phase::GlassCoverage, depthShader(), options);
}

Shader SceneRenderer::depthShader() const {
  static const Shader depth(shaders::draw, "weft/internal/draw_depth.wgsl");
  return depth.defineIf(commands_.colorTargets() > 0, "LINEAR_DEPTH");
}

void SceneRenderer::renderLit(const RenderQueue& queue, Phase phase, const DrawOptions& options) {
  static const Shader lit(shaders::draw, "weft/internal/draw_lit.wgsl");
  if (!commands_.isBound("environment") && !(options.material && options.material->unlit)) {
    throw Error(
        ErrorCode::UndeclaredAccess, "it draws lit surfaces, and has not declared the lighting",
        {.resource = "environment", .remedy = "call readLighting(pass) when adding the pass"});
  }
  render(queue, phase, lit, options);
}

void SceneRenderer::render(const RenderQueue& queue, Phase phase, const Shader& shader,
                           const DrawOptions& options) {
  const Camera camera = options.camera.value_or(queue.camera().value_or(context_.camera));
  queue.refresh(context_.gpuScene, camera, commands_.targetSize().aspect(),
                toleranceFor(context_, camera));
  const auto draws = phase == Phase::Transparent || phase == Phase::GlassCoverage
                         ? queue.transparent()
                         : queue.opaque();
  if (draws.empty()) return;

  const Commands::Scope scope(commands_);
  const Size size = commands_.targetSize();
  if (camera != context_.camera || size != context_.renderSize) {
    ViewUniforms view = context_.uniforms;
    view.setCamera(camera, context_.camera.position(), size);
    commands_.setUniform("view", view);
    // These hold for the view's own frustum alone.
    commands_.unbind("lightMasks");
    if (camera != context_.camera) commands_.unbind("refractionSource");
  }
  commands_.setVertexData(1, std::as_bytes(std::span(queue.sorted_.instances)));
  BatchDrawer drawer(context_.gpuScene.tables(), commands_, shader, phase, options);
  for (const RenderQueue::Draw& draw : draws) drawer.draw(draw);
}

void SceneRenderer::renderIndirect(const Buffer& records, const Buffer& draws, const Shader& shader,
                                   Phase phase, const DrawOptions& options) {
  const Commands::Scope scope(commands_);
  commands_.setVertexBuffer(1, records);
  BatchDrawer(context_.gpuScene.tables(), commands_, shader, phase, options).drawIndirect(draws);
}

}  // namespace weft
