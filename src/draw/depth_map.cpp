#include <cmath>
#include <weft/draw/depth_map.hpp>
#include <weft/draw/occlusion_culler.hpp>
#include <weft/draw/scene_renderer.hpp>
#include <weft/draw/surface_pass.hpp>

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
  if (cullsOnGpu(own)) picked = pickInFrustum(graph, own, culling, size, tolerance, desc.omitted);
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
    if (region) return pass.attach(desc.target);
    return pass.attach({.texture = desc.target, .clear = vec4(0)});
  });
}

}  // namespace weft
