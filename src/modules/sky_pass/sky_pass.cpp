#include <charconv>
#include <weft/core/color.hpp>
#include <weft/core/text.hpp>
#include <weft/modules/sky_pass.hpp>
#include <weft/pipeline/module_context.hpp>
#include <weft/pipeline/sky.hpp>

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

/// As in weft/fog.wgsl.
struct FogUniforms {
  AtmosphereUniforms atmosphere{};
  vec3 albedo{0};
  float density = 0;
  float height = 0;
  float falloff = 1;
  vec2 padding{0};
};

FogUniforms heightFogOf(const ModuleContext& context) {
  const Settings& settings = context.settings;
  if (!settings.get(fogEnabledSetting)) return {};
  const double eye = context.draw.camera.position().y + context.draw.scene.origin().y;
  const double height = settings.get(fogHeightSetting) - eye;
  const vec3 color = parseColor(settings.get(fogColorSetting)).value_or(vec3(1));
  return {.albedo = {srgbToLinear(color.r), srgbToLinear(color.g), srgbToLinear(color.b)},
          .density = static_cast<float>(settings.get(fogDensitySetting)),
          .height = static_cast<float>(height),
          .falloff = static_cast<float>(settings.get(fogFalloffSetting))};
}

class SkyPass : public RenderModule {
 public:
  SkyPass()
      : RenderModule({.type = "SkyPass",
                      .reads = lightingReads({{sceneColor},
                                              {sceneDepthAttachment},
                                              {.resource = backdrop, .optional = true},
                                              {.resource = sky, .optional = true}}),
                      .writes = {sceneColor, sceneColorNoFog, backgroundColor, fog}}) {}

  Preparation prepare(const ModuleContext& context) override {
    return {.enabled = lowerCase(context.settings.get(backgroundSetting)) != "transparent" ||
                       context.isRequired(sceneColorNoFog) ||
                       context.settings.get(fogEnabledSetting) ||
                       context.draw.scene.environment.atmosphere};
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
    addFog(context);
  }

 private:
  void drawSky(ModuleContext& context) const {
    Blackboard& blackboard = context.blackboard;
    context.graph.addPass("Sky", [&](PassBuilder& pass) {
      if (const auto image = blackboard.get(backdrop)) {
        pass.sample("panorama", image->panorama);
        pass.setUniform("scale", image->scale);
      } else if (const auto tables = blackboard.get(sky)) {
        pass.sample("skyView", tables->skyView);
        pass.sample("transmittance", tables->transmittance);
        pass.setUniform("atmosphere", tables->uniforms);
      } else {
        const Environment& environment = context.draw.scene.environment;
        pass.setUniform("scale", environment.atmosphere ? vec3(0) : environment.radiance);
      }
      context.read(pass, sceneDepthAttachment);
      blackboard.set(sceneColor, pass.store("color", blackboard.expect(sceneColor)));
      pass.setExecute(
          [this, &context](PassContext& gpu) { gpu.dispatch(sky_, context.draw.renderSize); });
    });
  }

  /// Only passes after this one see `fog`, so no surface gets it twice.
  void addFog(ModuleContext& context) const {
    const SkyTables tables = context.blackboard.get(sky).value_or(SkyTables{});
    FogUniforms uniforms = heightFogOf(context);
    if (uniforms.density == 0 && !tables.aerialPerspective) return;
    uniforms.atmosphere = tables.uniforms;
    context.blackboard.set(fog, [uniforms, table = tables.aerialPerspective](PassBuilder& pass) {
      pass.setUniform(fog, uniforms);
      if (table) pass.sample("aerialPerspective", table);
    });
    context.graph.addPass("Fog", [&](PassBuilder& pass) {
      context.readLighting(pass);
      context.read(pass, sceneColor);
      context.read(pass, sceneDepthAttachment);
      context.shadeSceneColor(pass, fog_);
    });
  }

  Shader sky_{shaders::modules, "sky_pass/sky_pass.wgsl"};
  Shader fog_{shaders::modules, "sky_pass/add_fog.wgsl"};
};

}  // namespace

bool isHexColor(std::string_view text) {
  return parseColor(text).has_value();
}

bool isBackground(std::string_view text) {
  return lowerCase(text) == "environment" || lowerCase(text) == "transparent" || parseColor(text);
}

const std::shared_ptr<RenderModule>& ForwardPlusModules::skyPass() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<SkyPass>();
  return module;
}

}  // namespace weft
