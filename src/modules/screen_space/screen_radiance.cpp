#include <algorithm>
#include <weft/draw/scene_renderer.hpp>
#include <weft/frame/pixel_pass.hpp>
#include <weft/modules/screen_space_light.hpp>
#include <weft/pipeline/reactive_mask.hpp>
#include <weft/pipeline/screen_space.hpp>

#include "modules_shaders.hpp"
#include "traced_depth.hpp"

namespace weft {
namespace {

using namespace FrameResources;

constexpr TextureDesc historyDesc{.format = Format::RGBA16Float, .label = "sceneColorHistory"};
constexpr Read glassDepth{.resource = tracedDepth, .optional = true};
constexpr std::string_view historyDomain = "scene-linear radiance, and log depth";

bool tracesGlass(const ModuleContext& context) {
  return context.renderQueue.hasGlass() && context.blackboard.has(tracedDepth);
}

class ScreenRadianceModule : public RenderModule {
 public:
  ScreenRadianceModule()
      : RenderModule({.type = "ScreenRadiance",
                      .reads = lightingReads({{visibleSurfaces},
                                              {sceneDepthAttachment},
                                              glassDepth,
                                              {.resource = reactiveMask, .optional = true}}),
                      .writes = {screenRadiance}}) {}

  Preparation prepare(const ModuleContext& context) override {
    Preparation preparation{.enabled = context.isRequired(screenRadiance)};
    if (!context.frame.offline) preparation.requirements.push_back(motionVector);
    return preparation;
  }

  void setup(ModuleContext& context) override {
    Graph& graph = context.graph;
    const HistoryUse use{.kind = HistoryKind::Color,
                         .masked = context.blackboard.has(reactiveMask),
                         .converts = true};
    const TextureHandle previous =
        context.history.importPreviousIfCompatible(historyDesc.label, historyDesc, use);
    const float scale =
        context.draw.preExposureRatio * context.history.conversion(historyDesc.label);
    const TextureHandle preview = previous ? TextureHandle() : lightPreview(context);
    const std::uint32_t mips = std::min(context.draw.renderSize.mipCount(), 6U);
    TextureHandle chain = graph.createTexture(
        {.format = Format::RGBA16Float, .label = screenRadiance.text, .mips = mips});
    graph.setDomain(chain, "scene-linear radiance");

    graph.addPass("RecallColor", [&](PassBuilder& pass) {
      readDepths(context, pass);
      pass.sample(previous ? Name("history") : Name("preview"), previous ? previous : preview);
      if (!context.frame.offline) context.read(pass, motionVector);
      if (previous) context.readIfPresent(pass, reactiveMask);
      pass.setUniform("previousDepthPlane", previousDepthPlane(context.draw));
      pass.setUniform("historyScale", scale);
      chain = shadePixels(pass, context.draw.device, recall_, chain.mip(0));
    });
    for (std::uint32_t mip = 1; mip < mips; ++mip) {
      graph.addPass("BlurRadiance", [&](PassBuilder& pass) {
        pass.sample("larger", chain.mip(mip - 1));
        chain = shadePixels(pass, context.draw.device, halve_, chain.mip(mip));
      });
    }
    context.blackboard.set(screenRadiance, {chain});
  }

 private:
  /// This frame's surfaces, with the environment as their only indirect light.
  TextureHandle lightPreview(ModuleContext& context) const {
    const VisibleSurfaces& surfaces = context.blackboard.expect(visibleSurfaces);
    std::vector<SurfaceOutput> outputs{
        {sceneColor.text, context.graph.createTexture(
                              {.format = context.draw.colorFormat, .label = "light preview"})}};
    TextureHandle& color = outputs.front().texture;
    context.graph.setDomain(color, "scene-linear radiance");
    context.graph.addPass("PreviewLight", [&](PassBuilder& pass) {
      context.readLighting(pass);
      context.readScreenLighting(pass);
      shadeSurfaces(pass, context.draw, surfaces, light_, outputs);
    });
    if (!tracesGlass(context)) return color;
    return context.graph.addPass("PreviewGlass", [&](PassBuilder& pass) {
      context.readLighting(pass);
      pass.testDepth(context.blackboard.expect(sceneDepthAttachment));
      pass.setExecute([&context](PassContext& gpu) {
        SceneRenderer(context.draw, gpu).renderTransparent(context.renderQueue);
      });
      return pass.attach(color);
    });
  }

  Shader light_{shaders::modules, "light_pass/light_pass.wgsl"};
  Shader recall_{shaders::modules, "screen_space/recall.wgsl"};
  Shader halve_ = Shader(shaders::modules, "scene_color_grab/grab.wgsl").define("HALVES");
};

class SceneColorHistory : public RenderModule {
 public:
  SceneColorHistory()
      : RenderModule({.type = "SceneColorHistory",
                      .reads = lightingReads({{sceneColorNoFog},
                                              {sceneColor},
                                              {visibleSurfaces},
                                              {.resource = screenRadiance, .optional = true},
                                              glassDepth})}) {}

  Preparation prepare(const ModuleContext& context) override {
    const Settings& settings = context.settings;
    return {.enabled = settings.get(ssrEnabledSetting) || settings.get(ssgiEnabledSetting)};
  }

  void setup(ModuleContext& context) override {
    if (!context.blackboard.has(screenRadiance)) return;
    const Device& device = context.draw.device;
    const TextureHandle next = context.history.createNext(historyDesc.label, historyDesc);
    context.graph.setDomain(next, historyDomain);
    const bool hasGlass = tracesGlass(context);
    // The graph runs this before transparent layers are drawn over its colour and depth.
    const TextureHandle opaque = context.graph.addPass("KeepColor", [&](PassBuilder& pass) {
      context.read(pass, sceneColorNoFog);
      pass.sample("opaqueDepth", context.blackboard.expect(visibleSurfaces).depth);
      if (hasGlass) context.read(pass, tracedDepth);
      return shadePixels(pass, device, keep_,
                         hasGlass ? pass.createTexture({.format = historyDesc.format}) : next);
    });
    if (!hasGlass) return;
    context.graph.setDomain(opaque, historyDomain);
    context.graph.addPass("KeepGlass", [&](PassBuilder& pass) {
      context.readLighting(pass);
      context.read(pass, sceneColor);
      context.read(pass, tracedDepth);
      pass.sample("opaque", opaque);
      static_cast<void>(shadePixels(pass, device, keepGlass_, next));
    });
  }

 private:
  Shader keep_{shaders::modules, "screen_space/keep.wgsl"};
  Shader keepGlass_{shaders::modules, "screen_space/keep_glass.wgsl"};
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::screenRadiance() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<ScreenRadianceModule>();
  return module;
}

const std::shared_ptr<RenderModule>& ForwardPlusModules::sceneColorHistory() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<SceneColorHistory>();
  return module;
}

}  // namespace weft
