#include <weft/draw/scene_renderer.hpp>
#include <weft/modules/transparent_pass.hpp>
#include <weft/pipeline/anti_aliasing.hpp>
#include <weft/pipeline/module_context.hpp>
#include <weft/pipeline/sampling.hpp>

namespace weft {
namespace {

using namespace FrameResources;

/// A module that reads it takes the drawing over from TransparentPass. It has no value.
constexpr Name deferredLayers{"deferredLayers"};

bool isLate(const ModuleContext& context) {
  return !context.frame.offline && context.settings.get(antiAliasingSetting) == AntiAliasing::Taa &&
         context.settings.get(taaTransparentSetting) == TransparentLayers::After;
}

/// Draws over `sceneColor`, and returns the depth, which opaque points and lines write.
TextureHandle drawLayers(ModuleContext& context, const DrawContext& draw, TextureHandle depth,
                         const DrawOptions& options = {}) {
  return context.graph.addPass("Transparent", [&](PassBuilder& pass) {
    context.readLighting(pass);
    pass.setUniform("view", draw.uniforms);
    context.blackboard.set(sceneColor, pass.attach(context.blackboard.expect(sceneColor)));
    pass.setExecute([&context, &draw, options](PassContext& gpu) {
      SceneRenderer(draw, gpu).renderTransparent(context.renderQueue, options);
    });
    return pass.attach(depth);
  });
}

class TransparentPass : public RenderModule {
 public:
  TransparentPass()
      : RenderModule({.type = "TransparentPass",
                      .reads = lightingReads({{sceneColor}, {sceneDepthAttachment}}),
                      .writes = {sceneColor, sceneDepthAttachment, deferredLayers}}) {}

  Preparation prepare(const ModuleContext& context) override {
    return {.enabled = !context.renderQueue.transparent().empty()};
  }

  void setup(ModuleContext& context) override {
    if (context.isRequired(deferredLayers)) return;
    const TextureHandle depth = context.blackboard.expect(sceneDepthAttachment);
    context.blackboard.set(sceneDepthAttachment, drawLayers(context, context.draw, depth));
  }
};

class LateTransparentPass : public RenderModule {
 public:
  LateTransparentPass()
      : RenderModule({.type = "LateTransparentPass",
                      .reads = lightingReads({{sceneColor}, {deferredLayers}}),
                      .writes = {sceneColor},
                      .disabledBy = "taa.transparent=inside"}) {}

  Preparation prepare(const ModuleContext& context) override {
    return {.enabled = !context.renderQueue.transparent().empty() && isLate(context)};
  }

  void setup(ModuleContext& context) override {
    const Size size = context.graph.sizeOf(context.blackboard.expect(sceneColor));
    auto& steady = context.graph.arena().make<DrawContext>(context.draw);
    steady.uniforms.setCamera(steady.camera, steady.camera.position(), steady.renderSize);
    steady.uniforms.gradientScale = 1;
    const DrawOptions options{.camera = resampled(steady.camera, steady.renderSize, size)};

    // The scene's own depth is jittered, and would make every edge in front of a layer shake.
    const TextureHandle depth = context.graph.addPass("SteadyDepth", [&](PassBuilder& pass) {
      readLiveTextures(pass, steady);
      pass.setUniform("view", steady.uniforms);
      pass.setExecute([&context, &steady, options](PassContext& gpu) {
        SceneRenderer(steady, gpu).renderDepth(context.renderQueue, options);
      });
      return pass.attach(pass.createTexture({.format = Format::Depth32Float, .size = size}));
    });
    context.graph.setDomain(depth, "reversed Z");
    drawLayers(context, steady, depth, options);
  }
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::transparentPass() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<TransparentPass>();
  return module;
}

const std::shared_ptr<RenderModule>& ForwardPlusModules::lateTransparentPass() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<LateTransparentPass>();
  return module;
}

}  // namespace weft
