#include "effect_pass.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <weft/frame/pixel_pass.hpp>
#include <weft/pipeline/anti_aliasing.hpp>

#include "modules_shaders.hpp"

// Mostly an effect is one pass, from the picture to its successor. It draws to a texture of its
// own, which is then copied, if that must outlast the frame as `previous`, if the frame's colour is
// pre-exposed, or if the final target would encode what it is given.

namespace weft {
namespace {

using namespace FrameResources;

constexpr std::array<Name, 4> preExposedSignals{sceneColorNoFog, sceneEmissive, sceneDiffuse,
                                                taaHistory};

const Shader& scaleColor() {
  static const Shader shader(shaders::modules, "effect_module/scale_color.wgsl");
  return shader;
}

/// As in scale_color.wgsl.
vec2 scaling(float factor, Format target) {
  return {factor, target == Format::RGBA32Float ? std::numeric_limits<float>::max() : 65504.0F};
}

class EffectPasses {
 public:
  EffectPasses(ModuleContext& context, const Effect& effect, EffectStage stage,
               const std::string& name)
      : context_(context),
        graph_(context.graph),
        effect_(effect),
        name_(name),
        display_(stage == EffectStage::Display),
        picture_(context.blackboard.expect(pictureAt(stage))),
        preExposure_(display_ ? 1 : context.draw.uniforms.preExposure),
        unset_(effect.unsetTextures()),
        remembers_(std::ranges::count(unset_, previousOutput) != 0),
        // Radiance that needed pre-exposure overflows half floats, but full ones cannot be blended.
        own_{.format = preExposure_ != 1 && effect.desc().blend == Blend{} ? Format::RGBA32Float
                                                                           : Format::RGBA16Float,
             .size = graph_.sizeOf(picture_)} {}

  void add() {
    const Texture& finalTarget = context_.finalTarget;
    const bool drawable = includes(finalTarget.usage(), Usage::Attachment) &&
                          infoOf(finalTarget.format()).kind == TexelKind::Normalized;
    const bool direct = !remembers_ && preExposure_ == 1 && (!display_ || drawable);
    const TextureHandle result = draw(direct);
    if (direct) {
      context_.blackboard.set(display_ ? presentedColor : sceneColor, result);
      return;
    }
    graph_.addPass(name_ + " (copy)", [&](PassBuilder& pass) {
      pass.sample(sceneColor, result);
      pass.setUniform("scaling", scaling(preExposure_, context_.draw.colorFormat));
      if (display_) {
        context_.present(pass, scaleColor());
      } else {
        context_.shadeSceneColor(pass, scaleColor());
      }
    });
  }

 private:
  TextureHandle draw(bool direct) {
    std::vector<std::pair<Name, TextureHandle>> inputs{
        {sceneColor, inRadiance(picture_, preExposure_)}};
    for (const Name name : unset_) {
      if (name != sceneColor) inputs.emplace_back(name, input(name));
    }
    return graph_.addPass(name_, [&](PassBuilder& pass) {
      for (const auto& [name, texture] : inputs) pass.sample(name, texture);
      for (const Texture& texture : effect_.textures()) {
        pass.read(graph_.importTexture("effect texture", texture));
      }
      pass.setUniform("effectJitter", context_.draw.uniforms.jitter / 2.0F);
      pass.setExecute([effect = effect_, values = effectInputsAt(context_.frame),
                       format = own_.format](PassContext& gpu) {
        if (!effect.coversTarget()) {
          const Commands::Scope scope(gpu);
          gpu.setUniform("scaling", scaling(1, format));
          gpu.setProgram(scaleColor());
          gpu.draw(3);
        }
        effect.draw(gpu, values);
      });
      const TextureHandle target = targetFor(pass, direct);
      graph_.setDomain(target, display_ ? "encoded for display" : "scene-linear radiance");
      return pass.attach({.texture = target, .discard = true});
    });
  }

  TextureHandle targetFor(PassBuilder& pass, bool direct) {
    if (direct && display_) return context_.presentationTarget(pass);
    return remembers_ ? context_.history.createNext(name_, own_) : pass.createTexture(own_);
  }

  TextureHandle input(Name name) {
    if (name == previousOutput) return previous();
    const TextureHandle texture = context_.blackboard.expect(Key<TextureHandle>{name});
    const bool preExposed = std::ranges::count(preExposedSignals, name) != 0;
    return inRadiance(texture, preExposed ? context_.draw.uniforms.preExposure : 1);
  }

  /// Zero if the view has none.
  TextureHandle previous() {
    if (const TextureHandle kept = context_.history.importPreviousIfCompatible(name_, own_))
      return kept;
    return graph_.addPass(name_ + " (no previous)", [&](PassBuilder& pass) {
      return pass.attach({.texture = pass.createTexture(own_), .clear = vec4(0)});
    });
  }

  TextureHandle inRadiance(TextureHandle texture, float preExposure) {
    if (preExposure == 1) return texture;
    return graph_.addPass(name_ + " (radiance)", [&](PassBuilder& pass) {
      pass.sample(sceneColor, texture);
      pass.setUniform("scaling", scaling(1 / preExposure, Format::RGBA32Float));
      const TextureHandle radiance =
          pass.createTexture({.format = Format::RGBA32Float, .size = graph_.sizeOf(texture)});
      graph_.setDomain(radiance, "scene-linear radiance");
      return shadePixels(pass, context_.draw.device, scaleColor(), radiance);
    });
  }

  ModuleContext& context_;
  Graph& graph_;
  const Effect& effect_;
  const std::string& name_;
  bool display_;
  TextureHandle picture_;
  float preExposure_;
  std::vector<Name> unset_;
  bool remembers_;
  TextureDesc own_;
};

}  // namespace

const Key<TextureHandle>& pictureAt(EffectStage stage) {
  return stage == EffectStage::Display ? presentedColor : sceneColor;
}

EffectInputs effectInputsAt(const FrameTime& frame) {
  return {.time = frame.time, .frame = frame.index / frame.sampleCount};
}

void addEffectPasses(ModuleContext& context, const Effect& effect, EffectStage stage,
                     const std::string& name) {
  EffectPasses(context, effect, stage, name).add();
}

}  // namespace weft
