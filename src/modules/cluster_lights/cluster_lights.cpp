#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <weft/modules/cluster_lights.hpp>
#include <weft/pipeline/module_context.hpp>

#include "modules_shaders.hpp"

namespace weft {
namespace {

// As in weft/clusters.wgsl.
constexpr std::uint32_t bandPixels = 16;
constexpr std::uint32_t sliceCount = 64;
constexpr std::uint32_t listWords = 16;

std::uint32_t localLightCount(const GpuScene& scene) {
  return static_cast<std::uint32_t>(scene.lights().size()) - scene.directionalLightCount();
}

LightClusters::Uniforms layOutBands(const DrawContext& draw) {
  const std::uint32_t words = divideUp(localLightCount(draw.gpuScene), 32U);
  LightClusters::Uniforms bands{.columns = divideUp(draw.renderSize.width, bandPixels),
                                .rows = divideUp(draw.renderSize.height, bandPixels),
                                .summaryWords = divideUp(words, 32U)};
  bands.bandWords = bands.summaryWords + words;

  // The slices are spent on the depths that lights reach.
  const Bounds& reach = draw.gpuScene.lightBounds();
  const dvec3 forward = -draw.camera.orientation()[2];
  const double middle = glm::dot(reach.center() - draw.camera.position(), forward);
  const double half = glm::dot(reach.halfExtent(), glm::abs(forward));
  const double nearest = std::max(middle - half, draw.camera.lens.zNear);
  bands.nearest = static_cast<float>(nearest);
  bands.depthRange =
      static_cast<float>(std::max(std::min(middle + half, draw.camera.lens.zFar) - nearest, 1e-9));
  return bands;
}

class ClusterLights : public RenderModule {
 public:
  ClusterLights()
      : RenderModule({.type = "ClusterLights", .writes = {FrameResources::lightClusters}}) {}

  Preparation prepare(const ModuleContext& context) override {
    // Lights without a range reach everywhere, so there would be nothing to leave out.
    return {.enabled = !context.draw.gpuScene.lightBounds().empty()};
  }

  void setup(ModuleContext& context) override {
    const LightClusters::Uniforms bands = layOutBands(context.draw);
    const std::uint32_t count = bands.columns + bands.rows + sliceCount;
    context.graph.addPass("ClusterLights", [&](PassBuilder& pass) {
      pass.setUniform("lightClusters", bands);
      const BufferHandle masks = pass.store(
          "masks",
          pass.createBuffer({sizeof(std::uint32_t) * count * bands.bandWords, "light masks"}));
      pass.setExecute([this, bands, count](PassContext& gpu) {
        gpu.dispatch(shader_.entry("markLights"),
                     Size{count, bands.bandWords - bands.summaryWords});
        gpu.dispatch(shader_.entry("summarize"), Size{count, bands.summaryWords});
      });
      context.blackboard.set(FrameResources::lightClusters, {masks, bands});
    });
  }

 private:
  Shader shader_{shaders::modules, "cluster_lights/cluster_lights.wgsl"};
};

class TileLights : public RenderModule {
 public:
  TileLights()
      : RenderModule({.type = "TileLights",
                      .reads = {{.resource = FrameResources::visibleSurfaces, .optional = true},
                                {.resource = FrameResources::lightClusters, .optional = true}},
                      .writes = {FrameResources::tileLights}}) {}

  Preparation prepare(const ModuleContext& context) override {
    return {.enabled = !context.draw.gpuScene.lightBounds().empty()};
  }

  void setup(ModuleContext& context) override {
    const auto clusters = context.blackboard.get(FrameResources::lightClusters);
    const auto surfaces = context.blackboard.get(FrameResources::visibleSurfaces);
    if (!clusters || !surfaces || !surfaces->hasTriangles) return;
    const Size tiles{clusters->uniforms.columns, clusters->uniforms.rows};
    const BufferHandle lists = context.graph.addPass("TileLights", [&](PassBuilder& pass) {
      pass.setUniform("lightClusters", clusters->uniforms);
      pass.load("lightMasks", clusters->masks);
      pass.sample("sceneDepthAttachment", surfaces->depth);
      pass.setExecute([this, tiles](PassContext& gpu) { gpu.dispatch(shader_, tiles); });
      const std::uint64_t bytes = sizeof(std::uint32_t) * listWords * tiles.width * tiles.height;
      return pass.store("lists", pass.createBuffer({bytes, "tile lights"}));
    });
    context.blackboard.set(FrameResources::tileLights,
                           [lists](PassBuilder& pass) { pass.load("tileLights", lists); });
  }

 private:
  Shader shader_{shaders::modules, "cluster_lights/tile_lights.wgsl"};
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::tileLights() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<TileLights>();
  return module;
}

const std::shared_ptr<RenderModule>& ForwardPlusModules::clusterLights() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<ClusterLights>();
  return module;
}

}  // namespace weft
