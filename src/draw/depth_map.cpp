#include <weft/draw/depth_map.hpp>
#include <weft/draw/occlusion_culler.hpp>
#include <weft/draw/scene_renderer.hpp>
#include <weft/draw/surface_pass.hpp>

namespace weft {

TextureHandle addDepthMap(Graph& graph, const DrawContext& context, const DepthMapDesc& desc) {
  DrawContext& own = graph.arena().make<DrawContext>(context);
  own.camera = desc.camera;
  own.renderSize = graph.sizeOf(desc.target);
  own.uniforms.gradientScale = 1;
  own.uniforms.setCamera(own.camera, own.camera.position(), own.renderSize);
  const double tolerance = desc.detailError / own.renderSize.height;

  std::optional<IndirectQueue> picked;
  if (cullsOnGpu(own)) picked = pickInFrustum(graph, own, own.camera, own.renderSize, tolerance);
  return graph.addPass(desc.name, [&](PassBuilder& pass) {
    readLiveTextures(pass, own);
    pass.setUniform("view", own.uniforms);
    if (picked) picked->declare(pass);
    pass.setExecute([&own, picked, tolerance](PassContext& gpu) {
      SceneRenderer renderer(own, gpu);
      if (picked) {
        renderer.renderIndirect(gpu.getBuffer(picked->records), gpu.getBuffer(picked->draws),
                                renderer.depthShader(), SceneRenderer::Phase::Coverage,
                                {.doubleSided = true});
      } else {
        RenderQueue queue;
        queue.cull(own.gpuScene, own.camera, own.renderSize.aspect(), {}, tolerance);
        renderer.renderDepth(queue, {.doubleSided = true});
      }
    });
    return pass.attach({.texture = desc.target, .clear = vec4(0)});
  });
}

}  // namespace weft
