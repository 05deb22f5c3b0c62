#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <weft/modules/depth_prepass.hpp>
#include <weft/modules/shadow_maps.hpp>
#include <weft/pipeline/anti_aliasing.hpp>
#include <weft/pipeline/module_context.hpp>
#include <weft/pipeline/shadowed_lights.hpp>

#include "map_cache.hpp"
#include "shadow_uniforms.hpp"

namespace weft {
namespace {

using namespace FrameResources;
using namespace shadows;

/// What a view remembers, so that its maps survive from frame to frame.
struct Memory {
  std::vector<Sun> suns;
  Cascades cascades;
  Lamps lamps;
  Lamps chosen;  ///< For the frame that is being built.
};

Memory& memoryOf(const ModuleContext& context) {
  return context.history.state<Memory>("shadows");
}

bool casts(const Light& light) {
  return light.castsShadows && light.color * light.intensity != vec3(0);
}

std::vector<Sun> findSuns(const ModuleContext& context) {
  constexpr float widest = 1;  // Radians. A wider light is no longer a sun.
  std::vector<Sun> suns;
  const auto add = [&](std::uint32_t light, const vec3& direction, float angularRadius) {
    suns.push_back({light, Camera::lookAt(dvec3(0), direction).orientation(),
                    std::clamp(angularRadius, 0.0F, widest)});
  };
  const GpuScene& scene = context.draw.gpuScene;
  for (std::uint32_t index = 0; index < scene.directionalLightCount(); ++index) {
    const PlacedLight& placed = scene.lights()[index];
    if (casts(placed.light)) add(index, placed.direction, placed.light.angularRadius);
  }
  const auto sun = context.blackboard.get(environmentSun);
  if (sun && sun->illuminance != vec3(0)) {
    add(environmentSunIndex, sun->direction, sun->angularRadius);
  }
  if (suns.size() > maxShadowedSuns) {
    throw Error(ErrorCode::LimitExceeded,
                fmt::format("{} directional lights cast shadows, and the limit is {}", suns.size(),
                            maxShadowedSuns),
                {.remedy = "clear castsShadows on the weakest, or set shadows.enabled=false"});
  }
  return suns;
}

/// A sun that has moved by a small part of its own disc keeps its direction, and so its maps: the
/// shadows are then off by under an eighth of their penumbra.
void holdDirections(std::span<Sun> suns, std::span<const Sun> held) {
  for (std::size_t slot = 0; slot < std::min(suns.size(), held.size()); ++slot) {
    const double tolerance = std::min(suns[slot].angularRadius / 4, 0.002);
    if (glm::distance(suns[slot].axes[2], held[slot].axes[2]) < tolerance)
      suns[slot].axes = held[slot].axes;
  }
}

/// The side of a square of texels. Unless the user has chosen one, an offline image gets as many
/// texels as its samples pay for, in no more memory than one 16-bit map of the largest size.
std::uint32_t mapSize(const ModuleContext& context, std::size_t halfWordsPerTexel) {
  constexpr double largest = 8192;
  std::uint32_t size = context.settings.get(shadowSizeSetting);
  if (context.frame.offline && !context.settings.isSet(shadowSizeSetting.info())) {
    const Size pixels = context.draw.renderSize;
    const double samples = 1.0 * pixels.width * pixels.height * context.frame.sampleCount;
    const double side = std::min(2 * std::sqrt(samples), largest / std::sqrt(halfWordsPerTexel));
    size = std::max(size, std::bit_floor(static_cast<std::uint32_t>(side)));
  }
  return std::min(size, context.draw.device.capabilities().maxTextureSize);
}

Stage stageOf(const ModuleContext& context, std::uint32_t size) {
  const DrawContext& draw = context.draw;
  Stage stage{.view = Beam(draw.camera, draw.renderSize.aspect()),
              .scene = draw.gpuScene.bounds(),
              .casters = draw.gpuScene.boundsWithoutFloor(),
              .size = size};
  stage.visible = stage.view.through(stage.scene);
  // A view that turns away from the scene keeps its maps.
  if (stage.visible.empty()) stage.visible = {0, 2 * stage.scene.radius()};
  if (const double distance = context.settings.get(shadowDistanceSetting); distance > 0) {
    stage.visible = {std::min(stage.visible.nearest, distance),
                     std::min(stage.visible.farthest, distance)};
  }
  // From among the casters, the nearest thing is likely to be about as far as the ground.
  const dvec3 eye = draw.camera.position();
  const double height = std::min(std::abs(eye.y - stage.scene.min.y), stage.visible.farthest / 30);
  const double outside = glm::distance(eye, glm::clamp(eye, stage.casters.min, stage.casters.max));
  stage.nearest = std::max({outside, height, stage.visible.farthest * 1e-6});
  return stage;
}

/// The plane that gives a sun's shadow its strength, which falls to 0 over the last tenth.
vec4 fadeOf(const Camera& camera, double distance) {
  if (distance == 0) return {0, 0, 0, 1};
  return dvec4(camera.orientation()[2] / distance, 1) * 10.0;
}

TextureHandle addSuns(ModuleContext& context, ShadowUniforms& uniforms) {
  std::vector<Sun> suns = findSuns(context);
  if (suns.empty()) return {};
  const Camera& view = context.draw.camera;
  const Stage stage = stageOf(context, mapSize(context, suns.size()));
  Memory& memory = memoryOf(context);
  // After a reset, the picture must not depend on where the camera or a sun has been.
  if (!context.frame.afterReset) holdDirections(suns, memory.suns);
  Cascades cascades =
      fitCascades(stage, suns, context.frame.afterReset ? Cascades() : memory.cascades);

  std::vector<Camera> cameras;
  for (std::size_t slot = 0; slot < suns.size(); ++slot) {
    uniforms.lights.at(slot) = suns[slot].light;
    uniforms.suns.at(slot) =
        SunUniforms::of(stage, suns[slot], cascades.of(slot), cascades.side, view.position());
    for (const Cascade& cascade : cascades.of(slot)) cameras.push_back(cascade.camera(suns[slot]));
  }
  uniforms.fade = fadeOf(view, context.settings.get(shadowDistanceSetting));
  uniforms.sunCount = static_cast<std::uint32_t>(suns.size());
  uniforms.cascadeCount = cascades.count;
  uniforms.sunSide = static_cast<float>(cascades.side);
  const TextureHandle maps =
      updateMaps(context, "sunShadows", cascades.side,
                 cascades.needsFloatDepth ? Format::Depth32Float : Format::Depth16Unorm, cameras);
  context.history.onCommit([&memory, held = std::move(suns), next = std::move(cascades)]() mutable {
    memory.suns = std::move(held);
    memory.cascades = std::move(next);
  });
  return maps;
}

/// All lamps together have no more texels than one sun.
std::uint32_t lampSide(std::uint32_t size, std::uint32_t faces) {
  const auto across = static_cast<std::uint32_t>(std::ceil(std::sqrt(faces)));
  return size / std::max(across, 2U);
}

TextureHandle addLamps(ModuleContext& context, ShadowUniforms& uniforms) {
  const Lamps& lamps = memoryOf(context).chosen;
  if (lamps.casting.empty()) return {};
  const std::uint32_t side = lampSide(mapSize(context, 2), lamps.mostFaces);
  std::vector<Camera> cameras;
  for (const Lamp& lamp : lamps.casting) {
    const PlacedLight& placed = context.draw.gpuScene.lights()[lamp.light];
    uniforms.lights.at(uniforms.sunCount + uniforms.lampCount) = lamp.light;
    uniforms.lamps.at(uniforms.lampCount++) =
        LampUniforms::of(lamp, placed, static_cast<std::uint32_t>(cameras.size()), side,
                         context.draw.camera.position());
    for (std::uint32_t face = 0; face < faceCount(placed.light); ++face) {
      cameras.push_back(faceCamera(lamp, placed, face));
    }
  }
  uniforms.lampSide = static_cast<float>(side);
  return updateMaps(context, "lampShadows", side, Format::Depth32Float, cameras);
}

/// The fewer frames or samples make a pixel, the more taps each must take.
std::uint32_t mostFilterRings(const ModuleContext& context) {
  constexpr std::uint32_t whenAveraged = 3;
  if (context.frame.offline) return std::max(16 / context.frame.sampleCount, whenAveraged);
  return context.settings.get(antiAliasingSetting) == AntiAliasing::Taa ? whenAveraged : 8;
}

std::vector<std::string> describeCasters(const DrawContext& draw, const Lamps& lamps) {
  std::vector<std::string> notes;
  const auto describe = [&](std::string_view kind, NodeId id) {
    const Node& node = draw.scene.node(id);
    const std::string name = node.name.empty() ? "" : fmt::format(" '{}'", node.name);
    notes.push_back(fmt::format("{} light{} (node {}) casts", kind, name, id.index));
  };
  const std::span<const PlacedLight> lights = draw.gpuScene.lights();
  for (const PlacedLight& placed : lights.first(draw.gpuScene.directionalLightCount())) {
    if (casts(placed.light)) describe("directional", placed.node);
  }
  for (const Lamp& lamp : lamps.casting) {
    describe(lights[lamp.light].light.type == LightType::Spot ? "spot" : "point", lamp.node);
  }
  if (lamps.candidates > lamps.casting.size()) {
    notes.push_back(fmt::format("{} point and spot lights do not: over shadows.lamps, or too faint",
                                lamps.candidates - lamps.casting.size()));
  }
  return notes;
}

class ShadowMaps : public RenderModule {
 public:
  ShadowMaps()
      : RenderModule({.type = "ShadowMaps",
                      .reads = {{.resource = environmentSun, .optional = true}},
                      .creates = {shadowMaps, shadowedLights},
                      .disabledBy = "shadows.enabled=false"}) {}

  Preparation prepare(const ModuleContext& context) override {
    const DrawContext& draw = context.draw;
    if (!context.settings.get(shadowsEnabledSetting)) return {.enabled = false};
    Memory& memory = memoryOf(context);
    memory.chosen = chooseLamps(draw, context.settings.get(shadowLampsSetting),
                                context.frame.afterReset ? nullptr : &memory.lamps);
    return {.notes = describeCasters(draw, memory.chosen)};
  }

  void setup(ModuleContext& context) override {
    Memory& memory = memoryOf(context);
    context.history.onCommit([&memory] { memory.lamps = memory.chosen; });
    if (context.draw.gpuScene.boundsWithoutFloor().radius() == 0) return;

    auto& uniforms = context.graph.arena().make<ShadowUniforms>();
    uniforms.lights.fill(noLight);
    uniforms.mostRings = mostFilterRings(context);
    uniforms.sunkPixels = static_cast<float>(
        detailErrorOf(context) * context.draw.renderSize.height / context.draw.outputSize.height);
    const TextureHandle suns = addSuns(context, uniforms);
    const TextureHandle lamps = addLamps(context, uniforms);
    if (!suns && !lamps) return;

    context.blackboard.set(shadowedLights, {uniforms.sunCount, uniforms.lampCount});
    context.blackboard.set(shadowMaps, [&uniforms, suns, lamps](PassBuilder& pass) {
      pass.setUniform("shadows", uniforms);
      if (suns) pass.sample("sunShadows", suns);
      if (lamps) pass.sample("lampShadows", lamps);
    });
  }
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::shadowMaps() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<ShadowMaps>();
  return module;
}

}  // namespace weft
