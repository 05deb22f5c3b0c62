#include <bit>
#include <cmath>
#include <numbers>
#include <weft/modules/taa.hpp>
#include <weft/modules/velocity_source.hpp>
#include <weft/pipeline/module_context.hpp>
#include <weft/pipeline/reactive_mask.hpp>
#include <weft/pipeline/sampling.hpp>

#include "modules_shaders.hpp"

namespace weft {
namespace {

using namespace FrameResources;

/// As in taa.wgsl.
struct Uniforms {
  vec2 outputSize;
  float historyScale;
  float restingFrames;
  float falloff;
  float meanWeight;
  std::uint32_t leastBreadth;
  std::uint32_t ridgeAgeing;
};

/// What a view remembers beside its textures.
struct Memory {
  bool hadMotion = false;
  /// A later module draws into `sceneColor` in place, so that cannot be the history itself.
  bool publishesCopy = false;
};

/// One thread resolves 2x2 pixels, and keeps one state for them.
Size quadsOf(Size pixels) {
  return {divideUp(pixels.width, 2U), divideUp(pixels.height, 2U)};
}

/// Output pixels across one rendered pixel.
double upscaling(const DrawContext& draw) {
  return std::sqrt(static_cast<double>(draw.outputSize.area()) /
                   static_cast<double>(draw.renderSize.area()));
}

/// A cycle of jitter gives every output pixel at least eight samples.
std::uint32_t phasesFor(double ratio) {
  return std::bit_ceil(std::max(16U, std::uint32_t(8 * ratio * ratio)));
}

/// Taking the lattice in bit-reversed order spreads any run of frames over the pixel. It favours
/// one axis, so the second half of a cycle swaps the two, which still leaves one sample in each row
/// and column.
vec2 jitterOf(std::uint32_t frame, double ratio) {
  const std::uint32_t phases = phasesFor(ratio);
  std::uint32_t reversed = 0;
  for (std::uint32_t bit = 1; bit < phases; bit *= 2)
    reversed = 2 * reversed + ((frame & bit) != 0 ? 1 : 0);
  const vec2 position = samplePosition(reversed, phases);
  return frame % phases < phases / 2 ? position : vec2(position.y, position.x);
}

Uniforms uniformsOf(const ModuleContext& context, const Memory& memory) {
  const DrawContext& draw = context.draw;
  // Over the area of a rendered pixel, this filter is about as wide as an output pixel.
  const double ratio = upscaling(draw);
  const double falloff = 6 - 5 / (ratio * ratio);
  const double reach = std::sqrt(falloff) * ratio / 2;
  const double meanAlongAxis = std::erf(reach) / (2 * reach * std::numbers::inv_sqrtpi);
  // As things start to move, even a rim that goes has gone. While nothing does, only a whole
  // surface has.
  const bool moves = draw.gpuScene.hasMotion();
  const std::uint32_t breadthInMotion = memory.hadMotion ? 1 : 0;
  return {.outputSize = {draw.outputSize.width, draw.outputSize.height},
          .historyScale = draw.preExposureRatio * context.history.conversion("taaColor"),
          // Things that move change the light on those that do not.
          .restingFrames = moves ? 15.0F : 47.0F,
          .falloff = static_cast<float>(falloff),
          .meanWeight = static_cast<float>(meanAlongAxis * meanAlongAxis),
          .leastBreadth = moves ? breadthInMotion : 2,
          // Ridges last a cycle of jitter, but less where one may be a passing shadow's tip.
          .ridgeAgeing = moves || context.frame.index % (phasesFor(ratio) / 4) == 0 ? 1U : 0U};
}

TextureHandle storeNew(PassBuilder& pass, Name name, TextureDesc desc, std::string_view domain) {
  desc.label = name.text;
  const TextureHandle texture = pass.store(name, pass.createTexture(desc));
  pass.graph().setDomain(texture, domain);
  return texture;
}

/// Declares the last frame's colour and state, if there are any, and the next. Returns the colour.
TextureHandle exchangeHistory(PassBuilder& pass, const ModuleContext& context,
                              const TextureDesc& color) {
  History& history = context.history;
  const HistoryUse use{.kind = HistoryKind::Color,
                       .masked = static_cast<bool>(context.readIfPresent(pass, reactiveMask)),
                       .converts = true};
  const TextureDesc state{.format = Format::R32Uint, .size = quadsOf(color.size)};
  const TextureHandle previousColor = history.importPreviousIfCompatible("taaColor", color, use);
  const TextureHandle previousState = history.importPreviousIfCompatible("taaState", state, use);
  const TextureHandle nextColor = history.createNext("taaColor", color);
  const TextureHandle nextState = history.createNext("taaState", state);
  const auto describe = [&](TextureHandle colors, TextureHandle states) {
    pass.graph().setDomain(colors, "scene-linear radiance");
    pass.graph().setDomain(states, "depth, contrast and age");
  };
  describe(nextColor, nextState);
  if (previousColor && previousState) {
    describe(previousColor, previousState);
    pass.sample("previousColor", previousColor);
    pass.sample("previousState", previousState);
  }
  static_cast<void>(pass.store("nextState", nextState, {.discard = true}));
  return pass.store("nextColor", nextColor, {.discard = true});
}

class Taa : public RenderModule {
 public:
  Taa()
      : RenderModule({.type = "TAA",
                      .reads = {{sceneColor},
                                {sceneDepthAttachment},
                                {.resource = reactiveMask, .optional = true}},
                      .writes = {sceneColor, taaHistory, taaRejection},
                      .disabledBy = "aa=none"}) {}

  Preparation prepare(const ModuleContext& context) override {
    if (context.frame.offline || context.settings.get(antiAliasingSetting) != AntiAliasing::Taa)
      return {.enabled = false};
    Preparation preparation{.jitter = jitterOf(context.frame.index, upscaling(context.draw))};
    if (usesStoredVelocity(context)) preparation.requirements = {storedVelocityOf(context)};
    return preparation;
  }

  void setup(ModuleContext& context) override {
    const DrawContext& draw = context.draw;
    auto& memory = context.history.state<Memory>("taa");
    const TextureDesc color{.format = draw.colorFormat, .size = draw.outputSize};
    const TextureHandle history = context.graph.addPass("TAA", [&](PassBuilder& pass) {
      context.read(pass, sceneColor);
      context.read(pass, sceneDepthAttachment);
      if (usesStoredVelocity(context)) context.read(pass, storedVelocityOf(context));
      pass.setExecute(
          [this, &draw](PassContext& gpu) { gpu.dispatch(shader_, quadsOf(draw.outputSize)); });
      addDiagnostics(pass, context, color);
      const TextureHandle next = exchangeHistory(pass, context, color);
      pass.setUniform("taa", uniformsOf(context, memory));
      context.blackboard.set(sceneColor, memory.publishesCopy ? storeNew(pass, "colorCopy", color,
                                                                         "scene-linear radiance")
                                                              : next);
      return next;
    });

    context.history.onCommit([&context, &memory, history] {
      memory.hadMotion = context.draw.gpuScene.hasMotion();
      if (context.graph.resource(history).latest == history.version) return;
      memory.publishesCopy = true;
      context.history.reset("taaColor");
    });
  }

 private:
  static void addDiagnostics(PassBuilder& pass, ModuleContext& context, const TextureDesc& color) {
    if (context.isRequired(taaHistory)) {
      context.blackboard.set(taaHistory,
                             storeNew(pass, taaHistory, color, "scene-linear radiance"));
    }
    if (context.isRequired(taaRejection)) {
      const TextureDesc shares{.format = Format::RGBA8Unorm, .size = color.size};
      context.blackboard.set(taaRejection,
                             storeNew(pass, taaRejection, shares, "dropped, clipped and new"));
    }
  }

  Shader shader_{shaders::modules, "taa/taa.wgsl"};
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::taa() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<Taa>();
  return module;
}

}  // namespace weft
