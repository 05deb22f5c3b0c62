#include <array>
#include <weft/pipeline/module_context.hpp>

namespace weft {

using namespace FrameResources;

namespace {

/// As in weft/environment.wgsl.
struct EnvironmentUniforms {
  vec3 radiance;
  float roughestMip;
};

constexpr std::array worldInputs{shadowMaps, refractionSource, fog};
constexpr std::array screenInputs{tileLights, shadowMask, ambientOcclusion, screenReflections,
                                  screenIndirectLight};

void declare(PassBuilder& pass, const Blackboard& blackboard,
             std::span<const Key<LightingInput>> keys) {
  for (const Key<LightingInput>& key : keys) {
    if (blackboard.has(key)) blackboard.expect(key)(pass);
  }
}

}  // namespace

void ModuleContext::readLighting(PassBuilder& pass) const {
  readLiveTextures(pass, draw);
  if (const auto clusters = blackboard.get(lightClusters)) {
    pass.load("lightMasks", clusters->masks);
    pass.setUniform("lightClusters", clusters->uniforms);
  }

  const Environment& environment = draw.scene.environment;
  const bool isUniform = !environment.image && !environment.atmosphere;
  EnvironmentUniforms uniforms{isUniform ? environment.radiance : vec3(0), 0};
  if (const auto light = blackboard.get(environmentLight)) {
    pass.sample("environmentCube", light->cube);
    uniforms = {light->scale, static_cast<float>(graph.shapeOf(light->cube).mips - 1)};
  }
  pass.setUniform("environment", uniforms);
  if (const auto sun = blackboard.get(environmentSun)) {
    pass.setUniform("environmentSun", std::array{vec4(sun->direction, 0),
                                                 vec4(sun->illuminance, sun->angularRadius)});
  }
  declare(pass, blackboard, worldInputs);
}

void ModuleContext::readScreenLighting(PassBuilder& pass) const {
  declare(pass, blackboard, screenInputs);
}

std::vector<Read> lightingReads(std::vector<Read> others) {
  std::vector<Name> keys{lightClusters, environmentLight, environmentSun};
  keys.insert(keys.end(), worldInputs.begin(), worldInputs.end());
  keys.insert(keys.end(), screenInputs.begin(), screenInputs.end());
  for (const Name key : keys) others.push_back({.resource = key, .optional = true});
  return others;
}

}  // namespace weft
