#include <algorithm>
#include <weft/frame/pixel_pass.hpp>
#include <weft/modules/screen_space_light.hpp>
#include <weft/pipeline/reactive_mask.hpp>
#include <weft/pipeline/screen_space.hpp>

#include "modules_shaders.hpp"
#include "traced_depth.hpp"

namespace weft {
namespace {

using namespace FrameResources;

constexpr std::string_view tracedDomain = "radiance, coverage and surface, packed";

/// All that tells SSR from SSGI.
struct Lobe {
  std::string type;
  Key<LightingInput> key;
  const Setting<bool>* enabled;
  const Setting<double>* scale;
  bool isSpecular;
  std::uint32_t raysPerFrame;
  /// An image of few samples has neither history nor accumulation to hide its noise.
  std::uint32_t raysPerImage;
};

/// As in trace.wgsl.
struct Tracing {
  std::uint32_t rays;
  float maxRoughness;
};

class TracedLight : public RenderModule {
 public:
  explicit TracedLight(const Lobe& lobe)
      : RenderModule({.type = lobe.type,
                      .reads = {{sceneDepthAttachment},
                                {hiZ},
                                {screenRadiance},
                                {.resource = tracedDepth, .optional = true},
                                {.resource = reactiveMask, .optional = true}},
                      .writes = {lobe.key},
                      .disabledBy = std::string(lobe.enabled->info().key) + "=false"}),
        lobe_(lobe),
        trace_(shaderFor(lobe, "screen_space/trace.wgsl")),
        filter_(shaderFor(lobe, "screen_space/filter.wgsl").define("REPROJECTS_COLOR")) {}

  Preparation prepare(const ModuleContext& context) override {
    Preparation preparation{.enabled = context.settings.get(*lobe_.enabled)};
    if (lobe_.isSpecular) preparation.requirements = {sceneNormal, sceneRoughness};
    if (!context.frame.offline) preparation.requirements.push_back(motionVector);
    return preparation;
  }

  void setup(ModuleContext& context) override {
    const TextureHandle light = filter(context, trace(context));
    context.blackboard.set(
        lobe_.key, [key = lobe_.key, light](PassBuilder& pass) { pass.sample(key, light); });
  }

 private:
  static Shader shaderFor(const Lobe& lobe, std::string_view path) {
    return Shader(shaders::modules, path).defineIf(lobe.isSpecular, "SPECULAR");
  }

  TextureHandle trace(ModuleContext& context) const {
    const FrameTime& frame = context.frame;
    const Tracing tracing{
        std::max(lobe_.raysPerFrame, frame.offline ? lobe_.raysPerImage / frame.sampleCount : 0),
        static_cast<float>(context.settings.get(ssrMaxRoughnessSetting))};
    return context.graph.addPass(type() + "Trace", [&](PassBuilder& pass) {
      readDepths(context, pass);
      context.read(pass, hiZ);
      if (lobe_.isSpecular) {
        context.read(pass, sceneNormal);
        context.read(pass, sceneRoughness);
      }
      pass.sample(screenRadiance, context.blackboard.expect(screenRadiance).color);
      pass.setUniform("tracing", tracing);
      return fill(pass, trace_,
                  pass.createTexture({.format = Format::RGBA32Uint,
                                      .scale = dvec2(context.settings.get(*lobe_.scale))}));
    });
  }

  TextureHandle filter(ModuleContext& context, TextureHandle noisy) const {
    const TextureDesc desc{
        .format = Format::RGBA32Uint, .label = lobe_.key.text, .size = context.graph.sizeOf(noisy)};
    return context.graph.addPass(type() + "Filter", [&](PassBuilder& pass) {
      pass.sample("noisy", noisy);
      if (context.frame.offline) return fill(pass, filter_, pass.createTexture(desc));
      const HistoryUse use{.kind = HistoryKind::Color,
                           .masked = context.blackboard.has(reactiveMask),
                           .converts = true};
      if (const auto previous = context.history.importPreviousIfCompatible(desc.label, desc, use)) {
        context.readIfPresent(pass, reactiveMask);
        pass.sample("previous", previous);
        context.read(pass, motionVector);
        pass.setUniform("previousDepthPlane", previousDepthPlane(context.draw));
        pass.setUniform("historyScale",
                        context.draw.preExposureRatio * context.history.conversion(desc.label));
      }
      return fill(pass, filter_, context.history.createNext(desc.label, desc));
    });
  }

  static TextureHandle fill(PassBuilder& pass, const Shader& shader, TextureHandle target) {
    pass.graph().setDomain(target, tracedDomain);
    return computeTexels(pass, shader, target);
  }

  Lobe lobe_;
  Shader trace_;
  Shader filter_;
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::ssr() {
  static const std::shared_ptr<RenderModule> module =
      std::make_shared<TracedLight>(Lobe{.type = "SSR",
                                         .key = screenReflections,
                                         .enabled = &ssrEnabledSetting,
                                         .scale = &ssrScaleSetting,
                                         .isSpecular = true,
                                         .raysPerFrame = 1,
                                         .raysPerImage = 8});
  return module;
}

const std::shared_ptr<RenderModule>& ForwardPlusModules::ssgi() {
  static const std::shared_ptr<RenderModule> module =
      std::make_shared<TracedLight>(Lobe{.type = "SSGI",
                                         .key = screenIndirectLight,
                                         .enabled = &ssgiEnabledSetting,
                                         .scale = &ssgiScaleSetting,
                                         .isSpecular = false,
                                         .raysPerFrame = 2,
                                         .raysPerImage = 16});
  return module;
}

}  // namespace weft
