#include <algorithm>
#include <bit>
#include <weft/modules/sky_update.hpp>
#include <weft/pipeline/sky.hpp>

#include "atmosphere.hpp"
#include "panorama.hpp"
#include "prefilter.hpp"

namespace weft {
namespace {

using namespace FrameResources;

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

void updateImage(ModuleContext& context, std::string_view name,
                 const std::shared_ptr<const Image>& image, Panorama::Uses uses) {
  if (image->size().empty()) {
    throw Error(ErrorCode::InvalidArgument, "the environment has an empty image",
                {.resource = std::string(name), .remedy = "give it pixels, or leave it null"});
  }
  auto& panorama = context.shared.state<Panorama>(name);
  panorama.update(context.draw.device, image, uses);
  if (uses.seen) context.blackboard.set(backdrop, importImage(context, name, panorama.seen));
  if (uses.lights) publishLight(context, panorama);
}

class SkyUpdate : public RenderModule {
 public:
  SkyUpdate()
      : RenderModule(
            {.type = "SkyUpdate", .writes = {environmentLight, environmentSun, backdrop, sky}}) {}

  Preparation prepare(const ModuleContext& context) override {
    const Environment& environment = context.draw.scene.environment;
    return {.enabled = environment.image || environment.backdrop || environment.atmosphere};
  }

  void setup(ModuleContext& context) override {
    const Environment& environment = context.draw.scene.environment;
    if (environment.atmosphere) {
      updateAtmosphere(context, *environment.atmosphere);
    } else if (environment.image) {
      updateImage(context, "environment image", environment.image,
                  {.seen = !environment.backdrop, .lights = true});
    }
    if (environment.backdrop) {
      updateImage(context, "backdrop image", environment.backdrop, {.seen = true});
    }
  }
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::skyUpdate() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<SkyUpdate>();
  return module;
}

}  // namespace weft
