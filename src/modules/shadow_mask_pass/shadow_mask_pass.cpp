#include <weft/modules/shadow_maps.hpp>
#include <weft/modules/shadow_mask_pass.hpp>
#include <weft/pipeline/module_context.hpp>
#include <weft/pipeline/shadowed_lights.hpp>

#include "modules_shaders.hpp"

namespace weft {
namespace {

using namespace FrameResources;

Format narrowestFormat(const Device& device, std::uint32_t lights) {
  if (lights > 2) return Format::RGBA8Unorm;
  return device.firstStorable(
      {lights == 1 ? Format::R8Unorm : Format::RG8Unorm, Format::RGBA8Unorm});
}

LightingInput contactInput(const ModuleContext& context) {
  return [depth = context.blackboard.expect(sceneDepthAttachment),
          enabled = context.settings.get(contactShadowsSetting)](PassBuilder& pass) {
    if (enabled) pass.sample("contactDepth", depth);
  };
}

class ShadowMaskPass : public RenderModule {
 public:
  ShadowMaskPass()
      : RenderModule({.type = "ShadowMaskPass",
                      .reads = {{sceneDepthAttachment},
                                {.resource = visibleSurfaces, .optional = true},
                                {.resource = shadowMaps, .optional = true},
                                {.resource = shadowedLights, .optional = true}},
                      .creates = {shadowMask},
                      .disabledBy = "shadows.enabled=false"}) {}

  Preparation prepare(const ModuleContext& context) override {
    return {.enabled = context.settings.get(shadowsEnabledSetting)};
  }

  void setup(ModuleContext& context) override {
    const auto lights = context.blackboard.get(shadowedLights);
    if (!lights) return;
    const std::uint32_t count = lights->suns + lights->lamps;
    const bool isOneSun = count == 1 && lights->suns == 1;
    const LightingInput contact = contactInput(context);
    // A mask of one light would be written once and read once, so real-time lighting does without.
    // A still keeps it, since each material's shader is then quicker to compile.
    const auto surfaces = context.blackboard.get(visibleSurfaces);
    if (isOneSun && !context.frame.offline && surfaces && surfaces->hasTriangles) {
      context.blackboard.set(shadowMask, contact);
      return;
    }
    const Shader shader =
        shader_.defineIf(isOneSun, "ONE_SUN")
            .defineIf(context.draw.device.capabilities().subgroups && !context.frame.offline,
                      "SUBGROUPS");
    const TextureHandle mask = context.graph.addPass("ShadowMask", [&](PassBuilder& pass) {
      context.read(pass, sceneDepthAttachment);
      contact(pass);
      context.blackboard.expect(shadowMaps)(pass);
      pass.setExecute([shader, size = context.draw.renderSize](PassContext& gpu) {
        gpu.dispatch(shader, size);
      });
      return pass.store("mask",
                        pass.createTexture({.format = narrowestFormat(context.draw.device, count),
                                            .label = shadowMask.text,
                                            .layers = divideUp(count, 4U)}));
    });
    context.graph.setDomain(mask, "share of each light that arrives");
    context.blackboard.set(shadowMask,
                           [mask](PassBuilder& pass) { pass.sample("shadowMask", mask); });
  }

 private:
  Shader shader_{shaders::modules, "shadow_mask_pass/shadow_mask.wgsl"};
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::shadowMask() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<ShadowMaskPass>();
  return module;
}

}  // namespace weft
