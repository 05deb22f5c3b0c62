#include <cmath>
#include <weft/draw/depth_map.hpp>
#include <weft/draw/occlusion_culler.hpp>
#include <weft/draw/scene_renderer.hpp>
#include <weft/draw/surface_pass.hpp>

#include "draw_shaders.hpp"
#include "picking.hpp"
#include "scene_tables.hpp"

namespace weft {
namespace {

/// The camera that sees only a region of a picture.
Camera cropped(Camera camera, Size size, Rect region) {
  const dvec2 whole(size.width, size.height);
  const dvec2 share = dvec2(region.width, region.height) / whole;
  const dvec2 center = (2.0 * dvec2(region.x, region.y) / whole + share - 1.0) * dvec2(1, -1);
  Lens& lens = camera.lens;
  lens.shift = (lens.shift - center) / share;
  lens.halfHeight *= share.y;
  lens.yFov = 2 * std::atan(std::tan(lens.yFov / 2) * share.y);
  return camera;
}

/// A pass can clear only all of its target, so this draws at the far plane.
void clearAndKeepWithin(Rect region, Commands& commands) {
  static const Shader farPlane = Shader::fromText(R"(#include "weft/fullscreen.wgsl")");
  commands.setScissor(region);
  commands.setProgram(farPlane, {.depthTest = DepthTest::Always, .depthWrite = true});
  commands.draw(3);
}

bool splats(const Graph& graph, const DrawContext& context, const DepthMapDesc& desc) {
  // With fewer, the rasteriser is soon done, and the buffer would be a waste.
  constexpr std::uint32_t fewestDrawables = 2000;
  // Beyond this, a float cannot hold a corner's parts of a texel.
  constexpr std::uint32_t longestSide = 8192;
  const Size size = graph.sizeOf(desc.target);
  return desc.isBusy && std::max(size.width, size.height) <= longestSide && !desc.region &&
         desc.camera.lens.projection == Projection::Orthographic &&
         graph.shapeOf(desc.target).format == Format::Depth16Unorm &&
         context.gpuScene.drawableCount() >= fewestDrawables;
}

/// Replaces the target with the depth of the drawables that `culling` finds small enough.
TextureHandle addSplats(Graph& graph, const DrawContext& own, const DepthMapDesc& desc,
                        const draw::Culling& culling) {
  static const Shader splat(shaders::draw, "weft/internal/splat_depth.wgsl");
  static constexpr std::uint32_t groupsInRow = 32768;
  const std::uint32_t rowBytes = roundUp(2 * own.renderSize.width, 256U);
  const BufferHandle depths = graph.addPass("SplatDepth", [&](PassBuilder& pass) {
    pass.setUniform("view", own.uniforms);
    pass.setUniform("culling", culling);
    pass.setUniform("splats", uvec2(rowBytes / 4, desc.fromOutside ? 1 : 0));
    pass.setExecute([&tables = own.gpuScene.tables(), count = culling.entries](PassContext& gpu) {
      tables.order().bind(gpu);
      tables.drawables.geometry().page(0).bind(gpu);
      gpu.dispatchGroups(splat.defineIf(gpu.device().adapter().software, "IN_SOFTWARE"),
                         {std::min(count, groupsInRow), divideUp(count, groupsInRow), 1});
    });
    return pass.store(
        "splatted", pass.createBuffer(
                        {std::uint64_t{rowBytes} * own.renderSize.height, "splatted depth", true}));
  });
  return graph.addPass("CopySplats", [&](PassBuilder& pass) {
    pass.copyFrom(depths);
    pass.setExecute([depths, rowBytes, target = desc.target](PassContext& gpu) {
      gpu.copy(gpu.getBuffer(depths), rowBytes, gpu.getTexture(target), target.range);
    });
    return TextureHandle{pass.copyTo(desc.target, {.discard = true}), desc.target.range};
  });
}

}  // namespace

TextureHandle addDepthMap(Graph& graph, const DrawContext& context, const DepthMapDesc& desc) {
  auto& own = graph.arena().make<DrawContext>(context);
  own.camera = desc.camera;
  own.renderSize = graph.sizeOf(desc.target);
  own.uniforms.gradientScale = 1;
  own.uniforms.setCamera(own.camera, own.camera.position(), own.renderSize);
  const std::optional<Rect> region = desc.region;
  const Camera culling = region ? cropped(own.camera, own.renderSize, *region) : own.camera;
  const Size size = region ? Size{region->width, region->height} : own.renderSize;
  const double tolerance = desc.detailError / size.height;

  std::optional<IndirectQueue> picked;
  std::optional<TextureHandle> begun = region ? std::optional(desc.target) : std::nullopt;
  if (cullsOnGpu(own)) {
    draw::Culling rules = draw::Culling::of(own.gpuScene, culling.lens, size, tolerance);
    rules.omitted = desc.omitted.value_or(rules.omitted);
    if (splats(graph, own, desc)) {
      rules.widestSplat = 32;
      begun = addSplats(graph, own, desc, rules);
    }
    picked = draw::pickSeenBy(graph, own, culling, size, rules);
  }
  const DrawOptions options{
      .camera = own.camera, .doubleSided = true, .fromOutside = desc.fromOutside};
  const Drawable* omitted = desc.omitted ? &context.gpuScene.drawable(*desc.omitted) : nullptr;
  return graph.addPass(desc.name, [&](PassBuilder& pass) {
    readLiveTextures(pass, own);
    pass.setUniform("view", own.uniforms);
    if (picked) picked->declare(pass);
    pass.setExecute([=, &own](PassContext& gpu) {
      if (region) clearAndKeepWithin(*region, gpu);
      SceneRenderer renderer(own, gpu);
      if (picked) {
        renderer.renderIndirect(gpu.getBuffer(picked->records), gpu.getBuffer(picked->draws),
                                renderer.depthShader(), SceneRenderer::Phase::Coverage, options);
      } else {
        RenderQueue queue;
        queue.cull(
            own.gpuScene, culling, size.aspect(),
            [omitted](const Drawable& drawable) { return &drawable != omitted; }, tolerance);
        renderer.renderDepth(queue, options);
      }
    });
    if (begun) return pass.attach(*begun);
    return pass.attach({.texture = desc.target, .clear = vec4(0)});
  });
}

}  // namespace weft
