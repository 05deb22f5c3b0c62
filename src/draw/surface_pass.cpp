#include <fmt/core.h>

#include <weft/draw/scene_renderer.hpp>
#include <weft/draw/surface_pass.hpp>
#include <weft/frame/pass_context.hpp>

#include "draw_shaders.hpp"
#include "scene_tables.hpp"

namespace weft {
namespace {

/// As in weft/internal/tiles.wgsl.
constexpr std::uint32_t tileSide = 16;

/// What one workgroup shades without tile lists, as in weft/surface_pass.wgsl.
Size partOf(bool walks) {
  return walks ? Size{128, 2} : Size{tileSide, 4};
}

/// Whether a thread shades many pixels in turn, and fetches only what differs between them.
bool walks(const DrawContext& context, const Shader& shader, const draw::Bin& bin) {
  // Older lavapipes end a thread's loops after 65,535 turns in all, and a light can take fifty.
  constexpr std::size_t mostLights = 32;
  const AdapterInfo& adapter = context.device.adapter();
  const bool loopsFreely = adapter.driver.starts_with("Mesa ") && adapter.driver >= "Mesa 26";
  return adapter.software && shader.defines().find("STATELESS") != nullptr && !bin.variant->code &&
         (loopsFreely || context.gpuScene.lights().size() <= mostLights);
}

struct TileGrid {
  uvec2 count;
  std::uint32_t bins;
  std::uint32_t emptyBin;
};

/// The bins to dispatch; none if the surfaces must be drawn instead.
std::vector<std::uint32_t> binsOf(const VisibleSurfaces& surfaces,
                                  const draw::SceneTables& tables) {
  if (!surfaces.hasTriangles) return {};
  if (surfaces.queue == nullptr)
    return {tables.order().opaqueBins().begin(), tables.order().opaqueBins().end()};
  std::vector<std::uint32_t> bins;
  for (const RenderQueue::Draw& draw : surfaces.queue->opaque())
    bins.push_back(tables.drawables.batch(draw.batch).bin);
  std::ranges::sort(bins);
  bins.erase(std::ranges::unique(bins).begin(), bins.end());
  return bins;
}

Defines declareOutputs(std::span<const SurfaceOutput> outputs, const Graph& graph) {
  Defines defines;
  std::string members;
  std::string textures;
  std::string stores;
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const std::string_view name = outputs[index].name;
    defines = defines.with(fmt::format("OUTPUT_{}", name));
    members += fmt::format("@location({}) {}: vec4f, ", index, name);
    textures += fmt::format("var {}Output: texture_storage_2d<{}, write>; ", name,
                            infoOf(graph.shapeOf(outputs[index].texture).format).name);
    stores += fmt::format("textureStore({0}Output, pixel, outputs.{0}); ", name);
  }
  return defines.with("OUTPUT_MEMBERS", members)
      .with("OUTPUT_TEXTURES", textures)
      .with("OUTPUT_STORES", stores);
}

/// A bin with no maps, and one with maps that shades it too.
struct Hosting {
  std::uint32_t guest;
  std::uint32_t host;
};

/// Where two bins meet, each runs the whole shader for the pixels of one step. Without tile lists,
/// one can take on another that it differs from only by its maps.
std::optional<Hosting> findHosting(std::span<const std::uint32_t> bins,
                                   const draw::DrawableStore& drawables) {
  for (const std::uint32_t guest : bins) {
    const draw::Bin& plain = drawables.bin(guest);
    if (!plain.variant->isBasic || !plain.variant->textures.empty()) continue;
    // The fuller a texture's layers, the more of the picture its bin is likely to have.
    const auto layersOf = [&](std::uint32_t index) {
      const draw::Bin& bin = drawables.bin(index);
      const bool suits = bin.variant->isBasic && !bin.variant->textures.empty() &&
                         bin.page == plain.page && bin.hasVertexColors == plain.hasVertexColors;
      return suits ? bin.variant->textures.front().shape().layers : 0;
    };
    if (const std::uint32_t host = std::ranges::max(bins, {}, layersOf); layersOf(host) > 0)
      return Hosting{guest, host};
  }
  return std::nullopt;
}

void dispatchBins(PassContext& gpu, const DrawContext& context, const VisibleSurfaces& surfaces,
                  const Shader& shader) {
  const draw::SceneTables& tables = context.gpuScene.tables();
  std::vector<std::uint32_t> bins = binsOf(surfaces, tables);
  const bool hasSeveral = bins.size() > 1;
  const auto hosting = surfaces.tileLists ? std::nullopt : findHosting(bins, tables.drawables);
  if (hosting) std::erase(bins, hosting->guest);
  const auto bind = [&](std::uint32_t index) {
    const draw::Bin& bin = tables.drawables.bin(index);
    tables.drawables.geometry().page(bin.page).bind(gpu);
    bin.variant->bind(gpu);
    if (hasSeveral) gpu.setUniform("shadedBin", index);
    // Every bin has the uniform, so that those with the same maps share a shader.
    if (hosting) gpu.setUniform("guestBin", index == hosting->host ? hosting->guest : ~0U);
    return bin.specialize(shader).defineIf(walks(context, shader, bin), "WALKS");
  };
  const std::uint64_t compiled = context.device.counters().created.pipelines;
  bool isReady = bins.size() < 3;
  for (const std::uint32_t index : bins) {
    if (surfaces.tileLists) {
      gpu.dispatchIndirect(bind(index), gpu.getBuffer(surfaces.tileDispatches),
                           index * sizeof(uvec4));
    } else {
      const Size size = context.renderSize;
      const Size part = partOf(walks(context, shader, tables.drawables.bin(index)));
      gpu.dispatchGroups(bind(index),
                         {divideUp(size.width, part.width), divideUp(size.height, part.height), 1});
    }
    // Where one variant had to be compiled, the others mostly have too.
    if (!isReady && context.device.counters().created.pipelines != compiled) {
      gpu.compileTogether(bins.size(), [&](std::size_t place) { return bind(bins[place]); });
      isReady = true;
    }
  }
}

}  // namespace

void classifyTiles(Graph& graph, const DrawContext& context, VisibleSurfaces& surfaces) {
  static const Shader classify(shaders::draw, "weft/internal/classify_tiles.wgsl");
  const draw::DrawableStore& drawables = context.gpuScene.tables().drawables;
  const std::vector<std::uint32_t> shown = binsOf(surfaces, context.gpuScene.tables());
  // In software, a few bins are sooner done by each going over all pixels, row after row.
  constexpr std::size_t fewBins = 4;
  if (shown.size() <= (context.device.adapter().software ? fewBins : 1)) return;

  const Size size = context.renderSize;
  // Some bin has to clear the tiles that show nothing.
  const TileGrid grid{divideUp(uvec2(size.width, size.height), uvec2(tileSide)),
                      drawables.binLimit(), shown.front()};
  const std::uint64_t tiles = std::uint64_t{grid.count.x} * grid.count.y;
  const std::uint64_t bins = grid.bins;
  BufferHandle marks =
      graph.createBuffer({4 * (bins + tiles * divideUp(grid.bins, 32U)), "tile marks", true});
  BufferHandle lists = graph.createBuffer(
      {4 * (2 * bins + tiles * std::min(grid.bins, tileSide * tileSide)), "tile lists"});

  graph.addPass("MarkTiles", [&](PassBuilder& pass) {
    pass.setUniform("grid", grid);
    pass.sample("visibility", surfaces.visibility);
    marks = pass.store("marks", marks);
    pass.setExecute([=](PassContext& gpu) {
      gpu.dispatch(classify.entry("markTiles"), Size{grid.count.x, size.height});
    });
  });
  graph.addPass("ListTiles", [&](PassBuilder& pass) {
    pass.setUniform("grid", grid);
    pass.load("marked", marks);
    surfaces.tileLists = pass.store("lists", lists);
    surfaces.tileDispatches =
        pass.store("dispatches", pass.createBuffer({bins * sizeof(uvec4), "tile dispatches"}));
    pass.setExecute([=](PassContext& gpu) {
      gpu.dispatchGroups(classify.entry("placeLists"), {1, 1, 1});
      gpu.dispatch(classify.entry("fillLists"), Size{grid.count.x, grid.count.y});
    });
  });
}

void shadeSurfaces(PassBuilder& pass, const DrawContext& context, const VisibleSurfaces& surfaces,
                   const Shader& shader, std::span<SurfaceOutput> outputs) {
  readLiveTextures(pass, context);
  const Shader variant = shader.define(declareOutputs(outputs, pass.graph()));
  if (binsOf(surfaces, context.gpuScene.tables()).empty()) {
    for (SurfaceOutput& output : outputs)
      output.texture = pass.attach({.texture = output.texture, .clear = vec4(0)});
    pass.testDepth(surfaces.depth);
    pass.setExecute([&context, surfaces, variant](PassContext& gpu) {
      if (surfaces.queue == nullptr) return;
      SceneRenderer(context, gpu)
          .render(*surfaces.queue, SceneRenderer::Phase::Opaque, variant,
                  {.depthTest = DepthTest::Equal});
    });
    return;
  }
  for (SurfaceOutput& output : outputs) {
    output.texture =
        pass.store(fmt::format("{}Output", output.name), output.texture, {.discard = true});
  }
  pass.sample("visibility", surfaces.visibility);
  if (surfaces.tileLists) {
    pass.load("tileLists", surfaces.tileLists);
    pass.read(surfaces.tileDispatches, Usage::Indirect);
  }
  pass.setExecute([&context, surfaces, variant](PassContext& gpu) {
    dispatchBins(gpu, context, surfaces,
                 variant.define("FROM_VISIBILITY")
                     .defineIf(context.device.capabilities().subgroups, "SUBGROUPS"));
  });
}

void readLiveTextures(PassBuilder& pass, const DrawContext& context) {
  for (const Texture& texture : context.gpuScene.liveTextures()) {
    pass.read(pass.graph().importTexture("material texture", texture));
  }
}

}  // namespace weft
