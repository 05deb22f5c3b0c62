#include "batch/frame_modules.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <weft/frame/pixel_pass.hpp>
#include <weft/pipeline/image_signals.hpp>
#include <weft/pipeline/module_context.hpp>

namespace weft::app {
namespace {

using namespace FrameResources;

class BlankPicture : public RenderModule {
 public:
  BlankPicture() : RenderModule({.type = "BlankPicture", .creates = {presentedColor}}) {}

  void setup(ModuleContext& context) override {
    context.graph.addPass("BlankPicture", [&](PassBuilder& pass) {
      context.blackboard.set(presentedColor,
                             pass.attach({.texture = context.backbuffer, .clear = vec4(0)}));
    });
  }
};

}  // namespace

ExposureProbe::ExposureProbe() : RenderModule({.type = "ExposureProbe", .reads = {{exposure}}}) {}

void ExposureProbe::setup(ModuleContext& context) {
  const BufferHandle metered = context.blackboard.expect(exposure).metered;
  preExposure_ = context.draw.uniforms.preExposure;
  context.graph.addPass("ReadExposure", [&](PassBuilder& pass) {
    pass.copyFrom(metered);
    pass.sideEffect();
    pass.setExecute(
        [this, metered](PassContext& gpu) { reading_ = gpu.read(gpu.getBuffer(metered)); });
  });
}

double ExposureProbe::stops() const {
  float scale = 0;
  std::memcpy(&scale, reading_.bytes().data(), sizeof scale);
  return std::log2(double{scale} * preExposure_);
}

bool feedsBack(const Effect& effect) {
  return std::ranges::count(effect.unsetTextures(), Name("previous")) != 0;
}

Feedback::Feedback(const PlacedEffect& placed)
    : RenderModule({.type = "Feedback of " + placed.module->type(),
                    .reads = {{placed.module->desc().writes.front()}}}),
      effect_(placed.effect) {}

void Feedback::restart(const Device& device, Size size) {
  previous_ = Texture::renderTarget(device, size, Format::RGBA16Float);
  effect_.setTexture("previous", previous_);
}

Preparation Feedback::prepare(const ModuleContext& context) {
  return {.enabled = context.frame.isLastSample()};
}

void Feedback::setup(ModuleContext& context) {
  static const Shader copy = Shader::fromText(R"(
    #include "weft/pixel_pass.wgsl"
    var picture: texture_2d<f32>;
    var<uniform> scale: f32;
    fn shadePixel(pixel: vec2u) -> vec4f {
      return clamp(textureLoad(picture, pixel, 0) * vec4f(vec3f(scale), 1.0), vec4f(-HALF_MAX), vec4f(HALF_MAX));
    })",
                                              "feedback");
  const Key<TextureHandle> picture{desc().reads.front().resource};
  context.graph.addPass(type(), [&](PassBuilder& pass) {
    pass.sample("picture", context.blackboard.expect(picture));
    pass.setUniform("scale", picture == sceneColor ? 1 / context.draw.uniforms.preExposure : 1);
    pass.sideEffect();
    return shadePixels(pass, context.draw.device, copy,
                       context.graph.importTexture("previous", previous_));
  });
}

std::shared_ptr<RenderModule> blankPicture() {
  return std::make_shared<BlankPicture>();
}

}  // namespace weft::app
