#include "atmosphere.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>
#include <utility>
#include <weft/draw/radiance_range.hpp>
#include <weft/pipeline/sky.hpp>

#include "modules_shaders.hpp"
#include "prefilter.hpp"

namespace weft {
namespace {

// As in weft/atmosphere.wgsl, in kilometres.
constexpr double planetRadius = 6360;
constexpr double skyHeight = 100;
constexpr double airHeight = 8;
constexpr double hazeHeight = 1.2;
constexpr float tableLux = 1024;

/// In metres. Over less than this, the air changes no colour by more than 0.3%.
constexpr double clearDistance = 50;

struct Sun {
  vec3 toSun;
  vec3 illuminance;
  float angularRadius;
  bool isSceneLight;
};

Sun sunOf(const DrawContext& draw, const Atmosphere& atmosphere) {
  const auto lights = draw.gpuScene.lights().first(draw.gpuScene.directionalLightCount());
  if (lights.empty()) {
    return {glm::normalize(dvec3(atmosphere.toSun)),
            finiteRadiance(draw.scene.environment.radiance * atmosphere.illuminance),
            atmosphere.sunAngularRadius, false};
  }
  // A light's colour is what is left of it on the ground, so above the air it is white.
  const auto lux = [](const PlacedLight& placed) {
    const vec3 color = placed.light.color;
    return placed.light.intensity * std::max({color.r, color.g, color.b});
  };
  const PlacedLight& strongest = *std::ranges::max_element(lights, {}, lux);
  return {-strongest.direction, vec3(lux(strongest)), strongest.light.angularRadius, true};
}

/// In kilometres, inside the air.
float altitudeOf(double metres) {
  return static_cast<float>(std::clamp(metres / 1000, 0.001, skyHeight - 1));
}

/// The camera's altitude in steps too small to see, so that most moves rebuild nothing.
float viewAltitude(const Atmosphere& atmosphere, const DrawContext& draw) {
  const double base = atmosphere.altitude;
  const double height = draw.camera.position().y + draw.scene.origin().y;
  if (std::abs(height) < base / 16) return altitudeOf(base);
  return altitudeOf(std::exp2(std::round(32 * std::log2(std::max(base + height, 1.0))) / 32));
}

/// The direction that tables are built for. In real time it stays until the sun has moved by enough
/// to change the sky by about 1%, which is the less the nearer the sun is to the horizon.
vec3 heldDirection(const ModuleContext& context, const vec3& toSun) {
  vec3& held = context.shared.state<vec3>("sky sun");
  const float tolerance = std::clamp(0.01F * toSun.y, 1e-4F, 0.005F);
  if (context.frame.offline || context.frame.afterReset || glm::distance(held, toSun) > tolerance)
    held = toSun;
  return held;
}

bool showsAerialPerspective(const DrawContext& draw) {
  const Bounds& bounds = draw.gpuScene.bounds();
  const dvec3 eye = draw.camera.position();
  return !bounds.empty() &&
         glm::length(glm::max(eye - bounds.min, bounds.max - eye)) > clearDistance;
}

/// The share of sunlight that reaches the viewer. The light is needed on the CPU, in this frame.
vec3 sunTransmittance(const AtmosphereUniforms& sky) {
  constexpr int steps = 64;
  const double radius = planetRadius + sky.altitude;
  const double horizon = -std::sqrt(1 - std::pow(planetRadius / radius, 2));
  const double edge = sky.sunRadius + 1e-6;
  const double risen = glm::smoothstep(-edge, edge, sky.toSun.y - horizon);
  const double along = radius * std::max<double>(sky.toSun.y, horizon);
  const double reach =
      std::sqrt(along * along + std::pow(planetRadius + skyHeight, 2) - radius * radius) - along;
  dvec3 depth(0);
  for (int step = 0; step < steps; ++step) {
    const double share = (step + 0.5) / steps;
    const double t = reach * share * share;
    const double height = std::sqrt(radius * radius + t * (t + 2 * along)) - planetRadius;
    const dvec3 extinction = dvec3(sky.air) * std::exp(-height / airHeight) +
                             sky.haze * std::exp(-height / hazeHeight) +
                             dvec3(sky.ozone) * std::max(1 - std::abs(height - 25) / 15, 0.0);
    depth += extinction * (2 * reach * share / steps);
  }
  return risen * glm::exp(-depth);
}

std::uint64_t hashOf(const AtmosphereUniforms& uniforms) {
  const auto bytes = std::bit_cast<std::array<char, sizeof uniforms>>(uniforms);
  return hashText({bytes.data(), bytes.size()});
}

struct Table {
  std::string_view pass;
  const char* entry;
  TextureDesc desc;
};

const Table transmittanceTable{
    "SkyTransmittance", "buildTransmittance", {.label = "sky transmittance", .size = {256, 64}}};
const Table scatteringTable{"SkyMultipleScattering",
                            "buildMultipleScattering",
                            {.label = "sky multiple scattering", .size = {32, 32}}};
const Table skyViewTable{"SkyView", "buildSkyView", {.label = "sky view", .size = {256, 128}}};
const Table aerialTable{"AerialPerspective",
                        "buildAerialPerspective",
                        {.label = "aerial perspective", .size = {32, 32}, .depth = 32}};

/// Each table is made from the uniforms that have been filled in so far, and is kept while those
/// stay the same.
struct TableBuilder {
  Graph& graph;
  AtmosphereUniforms uniforms{};
  TextureHandle transmittance{};
  TextureHandle multipleScattering{};

  [[nodiscard]] TextureHandle build(History& history, const Table& table) const {
    static const Shader file(shaders::modules, "sky_update/tables.wgsl");
    const auto kept = history.cache(table.desc.label, table.desc, hashOf(uniforms));
    graph.setDomain(kept.handle, transmittance ? "scaled radiance" : "transmittance");
    if (kept.valid) return kept.handle;
    return graph.addPass(table.pass, [&](PassBuilder& pass) {
      pass.setUniform("atmosphere", uniforms);
      if (transmittance) pass.sample("transmittance", transmittance);
      if (multipleScattering) pass.sample("multipleScattering", multipleScattering);
      const TextureDesc& desc = table.desc;
      const uvec3 threads(desc.size.width, desc.size.height, std::max(desc.depth, 1U));
      pass.setExecute([shader = file.entry(table.entry), threads](PassContext& gpu) {
        gpu.dispatch(shader, threads);
      });
      return pass.store(desc.depth > 0 ? Name{"volume"} : Name{"result"}, kept.handle);
    });
  }
};

}  // namespace

void updateAtmosphere(ModuleContext& context, const Atmosphere& atmosphere) {
  atmosphere.check();
  const Sun sun = sunOf(context.draw, atmosphere);

  TableBuilder tables{context.graph};
  AtmosphereUniforms& uniforms = tables.uniforms;
  // These are for the broad bands of Rec. 709. Ozone's figure for 680 nm would make dusk purple.
  uniforms = {.air = atmosphere.air * vec3(6.6e-3F, 12.3e-3F, 29.4e-3F),
              .haze = atmosphere.haze * 0.02F,
              .ozone = atmosphere.ozone * vec3(2.0e-3F, 1.7e-3F, 0.1e-3F)};
  tables.transmittance = tables.build(context.shared, transmittanceTable);
  uniforms.groundAlbedo = atmosphere.groundAlbedo;
  tables.multipleScattering = tables.build(context.shared, scatteringTable);
  uniforms.altitude = altitudeOf(atmosphere.altitude);
  const vec3 held = heldDirection(context, sun.toSun);
  uniforms.toSun.y = held.y;
  SkyTables sky{uniforms, tables.transmittance, tables.build(context.shared, skyViewTable)};

  sky.uniforms.toSun = vec4(held, 0);
  const TextureHandle cube =
      prefilteredCube(context, {.contents = hashOf(sky.uniforms), .side = 128, .smooth = true},
                      [&](PassBuilder& pass) {
                        pass.sample("skyView", sky.skyView);
                        pass.setUniform("atmosphere", sky.uniforms);
                      });
  sky.uniforms.toSun = vec4(sun.toSun, 0);
  sky.uniforms.sunRadius = sun.angularRadius;
  sky.uniforms.tableScale = vec4(sun.illuminance / tableLux, 0);
  context.blackboard.set(FrameResources::environmentLight, {cube, sky.uniforms.tableScale});
  if (!sun.isSceneLight) {
    const vec3 arriving = sun.illuminance * sunTransmittance(sky.uniforms);
    context.blackboard.set(FrameResources::environmentSun,
                           {-sun.toSun, arriving, sun.angularRadius});
  }

  // The scene is lit from its own altitude, whereas the camera may be far above that.
  sky.uniforms.altitude = viewAltitude(atmosphere, context.draw);
  if (std::exchange(uniforms.altitude, sky.uniforms.altitude) != sky.uniforms.altitude) {
    sky.skyView = tables.build(context.history, skyViewTable);
  }
  if (showsAerialPerspective(context.draw)) {
    sky.aerialPerspective = tables.build(context.history, aerialTable);
  }
  context.blackboard.set(FrameResources::sky, sky);
}

}  // namespace weft
