#include <charconv>
#include <weft/core/text.hpp>
#include <weft/modules/sky_pass.hpp>
#include <weft/pipeline/module_context.hpp>

#include "modules_shaders.hpp"

namespace weft {
namespace {

using namespace FrameResources;

std::optional<vec3> parseColor(std::string_view text) {
  std::uint32_t rgb = 0;
  if (text.size() != 7 || text[0] != '#' ||
      std::from_chars(&text[1], &text[1] + 6, rgb, 16).ptr != &text[1] + 6) {
    return std::nullopt;
  }
  return vec3((uvec3(rgb) >> uvec3(16, 8, 0)) & 255U) / 255.0F;
}

class SkyPass : public RenderModule {
 public:
  SkyPass()
      : RenderModule({.type = "SkyPass",
                      .reads = {{sceneColor},
                                {sceneDepthAttachment},
                                {.resource = backdrop, .optional = true}},
                      .writes = {sceneColor, sceneColorNoFog, backgroundColor}}) {}

  Preparation prepare(const ModuleContext& context) override {
    return {.enabled = lowerCase(context.settings.get(backgroundSetting)) != "transparent" ||
                       context.isRequired(sceneColorNoFog)};
  }

  void setup(ModuleContext& context) override {
    Blackboard& blackboard = context.blackboard;
    const std::string background = lowerCase(context.settings.get(backgroundSetting));
    // A colour stays out of the scene, where exposure and tone mapping would change it.
    if (const auto color = parseColor(background)) blackboard.set(backgroundColor, *color);
    if (background == "environment") drawSky(context);
    if (context.isRequired(sceneColorNoFog)) {
      blackboard.set(sceneColorNoFog, blackboard.expect(sceneColor));
    }
  }

 private:
  void drawSky(ModuleContext& context) const {
    Blackboard& blackboard = context.blackboard;
    context.graph.addPass("Sky", [&](PassBuilder& pass) {
      const std::optional<Backdrop> image = blackboard.get(backdrop);
      if (image) pass.sample("panorama", image->panorama);
      pass.setUniform("scale", image ? image->scale : context.draw.scene.environment.radiance);
      context.read(pass, sceneDepthAttachment);
      blackboard.set(sceneColor, pass.store("color", blackboard.expect(sceneColor)));
      pass.setExecute(
          [this, &context](PassContext& gpu) { gpu.dispatch(shader_, context.draw.renderSize); });
    });
  }

  Shader shader_{shaders::modules, "sky_pass/sky_pass.wgsl"};
};

}  // namespace

bool isBackground(std::string_view text) {
  return lowerCase(text) == "environment" || lowerCase(text) == "transparent" || parseColor(text);
}

const std::shared_ptr<RenderModule>& ForwardPlusModules::skyPass() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<SkyPass>();
  return module;
}

}  // namespace weft
