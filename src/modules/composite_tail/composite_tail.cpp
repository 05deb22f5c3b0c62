#include <array>
#include <limits>
#include <weft/core/color.hpp>
#include <weft/modules/composite_tail.hpp>
#include <weft/pipeline/module_context.hpp>

#include "grading.hpp"
#include "modules_shaders.hpp"

namespace weft {
namespace {

using namespace FrameResources;

/// As in composite_tail.wgsl.
struct Output {
  vec3 background;
  float largest;
  vec2 pixelToUv;
  float ditherSteps;
};

bool isFloat(Format format) {
  return infoOf(format).kind == TexelKind::Float;
}

float ditherStepsOf(const Settings& settings, Format target) {
  if (!settings.get(ditherSetting) || isFloat(target)) return 0;
  return target == Format::RGB10A2Unorm ? 1023 : 255;
}

/// What the pass can store without overflow. Before the last module, it stores half floats.
float largestValue(const ModuleContext& context) {
  const FormatInfo& format = infoOf(context.finalTarget.format());
  const bool wide = context.assembly.presentsLast && format.bytes == 4 * format.channels;
  return wide ? std::numeric_limits<float>::max() : 65504;
}

Defines definesOf(const OutputEncoding& encoding, ToneMap toneMap) {
  constexpr std::array curves{"neutralToneMap", "agxToneMap", "acesToneMap", "reinhardToneMap",
                              "saturate"};
  const Defines defines =
      Defines().withIf(encoding.srgb, "SRGB").withIf(encoding.premultiplied, "PREMULTIPLIED");
  if (!encoding.toneMapped) return defines.with("SCENE_LINEAR");
  return defines.with("TONE_MAP", curves.at(static_cast<std::size_t>(toneMap)));
}

class CompositeTail : public RenderModule {
 public:
  CompositeTail()
      : RenderModule({.type = "CompositeTail",
                      .reads = {{sceneColor},
                                {.resource = exposure, .optional = true},
                                {.resource = glow, .optional = true},
                                {.resource = backgroundColor, .optional = true}},
                      .creates = {presentedColor, outputEncoding, ditherSteps}}) {}

  void setup(ModuleContext& context) override {
    Blackboard& blackboard = context.blackboard;
    const Format format = context.finalTarget.format();
    const OutputEncoding encoding = outputEncodingFor(context.settings, format);
    const float steps = ditherStepsOf(context.settings, format);
    blackboard.set(outputEncoding, encoding);
    blackboard.set(ditherSteps, steps);

    const std::optional<vec3> background = blackboard.get(backgroundColor);
    const vec3 behind = background.value_or(vec3(0));
    const Size size = context.draw.outputSize;
    const Output output{
        .background = {srgbToLinear(behind.r), srgbToLinear(behind.g), srgbToLinear(behind.b)},
        .largest = largestValue(context),
        .pixelToUv = 1.0F / vec2(size.width, size.height),
        .ditherSteps = steps};
    const Shader shader = shader_.define(definesOf(encoding, context.settings.get(toneMapSetting)))
                              .defineIf(context.draw.device.adapter().software, "FOUR_ROWS")
                              .defineIf(background.has_value(), "BACKGROUND")
                              .defineIf(steps > 0 && !context.isRequired(ditherSteps), "DITHER");

    context.graph.addPass("Composite", [&](PassBuilder& pass) {
      context.read(pass, sceneColor);
      readExposure(context, pass);
      if (const std::optional<Glow> spread = blackboard.get(glow)) {
        pass.sample("glow", spread->image);
        pass.setUniform("glowShape", spread->shape);
      }
      pass.setUniform("output", output);
      context.present(pass, shader.define(declareGrading(context, pass)));
    });
  }

 private:
  Shader shader_{shaders::modules, "composite_tail/composite_tail.wgsl"};
};

}  // namespace

OutputEncoding outputEncodingFor(const Settings& settings, Format target) {
  OutputColor color = settings.get(outputColorSetting);
  if (color == OutputColor::Auto) color = isFloat(target) ? OutputColor::Scene : OutputColor::Srgb;
  const bool srgb = color == OutputColor::Srgb;
  const OutputAlpha alpha = settings.get(outputAlphaSetting);
  return {.toneMapped = color != OutputColor::Scene,
          .srgb = srgb,
          .premultiplied = alpha == OutputAlpha::Auto ? !srgb : alpha != OutputAlpha::Straight};
}

const std::shared_ptr<RenderModule>& ForwardPlusModules::compositeTail() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<CompositeTail>();
  return module;
}

}  // namespace weft
