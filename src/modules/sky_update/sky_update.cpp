#include <algorithm>
#include <bit>
#include <weft/modules/shadow_maps.hpp>
#include <weft/modules/sky_update.hpp>
#include <weft/pipeline/sky.hpp>

#include "atmosphere.hpp"
#include "panorama.hpp"
#include "prefilter.hpp"

namespace weft {
namespace {

using namespace FrameResources;

constexpr std::string_view lightingName = "environment image";
constexpr std::string_view backdropName = "backdrop image";

Backdrop importImage(ModuleContext& context, std::string_view name, const ScaledTexture& image) {
  const TextureHandle handle = context.graph.importTexture(name, image.texture);
  context.graph.setDomain(handle, "scaled radiance");
  return {handle, context.draw.scene.environment.radiance * image.scale};
}

void publishLight(ModuleContext& context, const Panorama& panorama) {
  const vec3 factor = context.draw.scene.environment.radiance;
  const Texture& texture = panorama.light.texture;
  const CubeSource source{.contents = texture.id(),
                          .side = std::clamp(std::bit_ceil(texture.size().width / 4), 256U, 512U)};
  const TextureHandle cube = prefilteredCube(context, source, [&](PassBuilder& pass) {
    pass.sample("panorama", importImage(context, "environment light", panorama.light).panorama);
  });
  context.blackboard.set(environmentLight, {cube, factor * panorama.light.scale});
  if (std::optional<EnvironmentSun> sun = panorama.sun) {
    sun->illuminance *= factor;
    context.blackboard.set(environmentSun, *sun);
  }
}

/// Does nothing more while the image stays the same.
const Panorama& panoramaOf(const ModuleContext& context, std::string_view name,
                           const std::shared_ptr<const Image>& image, Panorama::Uses uses) {
  if (image->size().empty()) {
    throw Error(ErrorCode::InvalidArgument, "the environment has an empty image",
                {.resource = std::string(name), .remedy = "give it pixels, or leave it null"});
  }
  auto& panorama = context.shared.state<Panorama>(name);
  panorama.update(context.draw.device, image, uses);
  return panorama;
}

const Panorama& lightingPanorama(const ModuleContext& context) {
  const Environment& environment = context.draw.scene.environment;
  return panoramaOf(context, lightingName, environment.image,
                    {.seen = !environment.backdrop, .lights = true});
}

bool hasOwnSun(const ModuleContext& context) {
  const Environment& environment = context.draw.scene.environment;
  if (environment.atmosphere) return context.draw.gpuScene.directionalLightCount() == 0;
  return environment.image && lightingPanorama(context).sun;
}

class SkyUpdate : public RenderModule {
 public:
  SkyUpdate()
      : RenderModule(
            {.type = "SkyUpdate", .writes = {environmentLight, environmentSun, backdrop, sky}}) {}

  Preparation prepare(const ModuleContext& context) override {
    const Environment& environment = context.draw.scene.environment;
    Preparation preparation{.enabled = environment.image || environment.backdrop ||
                                       environment.atmosphere};
    if (hasOwnSun(context) && context.settings.get(shadowsEnabledSetting)) {
      preparation.notes.emplace_back("the environment's sun casts shadows");
    }
    return preparation;
  }

  void setup(ModuleContext& context) override {
    const Environment& environment = context.draw.scene.environment;
    if (environment.atmosphere) {
      updateAtmosphere(context, *environment.atmosphere);
    } else if (environment.image) {
      const Panorama& panorama = lightingPanorama(context);
      publishLight(context, panorama);
      if (!environment.backdrop) {
        context.blackboard.set(backdrop, importImage(context, lightingName, panorama.seen));
      }
    }
    if (environment.backdrop) {
      const Panorama& panorama =
          panoramaOf(context, backdropName, environment.backdrop, {.seen = true});
      context.blackboard.set(backdrop, importImage(context, backdropName, panorama.seen));
    }
  }
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::skyUpdate() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<SkyUpdate>();
  return module;
}

}  // namespace weft
