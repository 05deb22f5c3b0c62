#include <algorithm>
#include <weft/modules/reactive_mask_pass.hpp>
#include <weft/pipeline/module_context.hpp>

#include "modules_shaders.hpp"

namespace weft {
namespace {

using namespace FrameResources;
using Regions = std::span<const RejectedRegion>;

// These two are as in reactive_mask.wgsl.

struct Surface {
  std::uint32_t id;
  std::uint32_t isColorOnly;

  auto operator<=>(const Surface&) const = default;
};

struct Box {
  vec4 least;  ///< w is the mask's green.
  vec4 most;
};

/// In order of ID, with a geometric entry before one of the same ID that is not.
std::vector<Surface> surfacesOf(Regions regions, const Scene& scene) {
  std::vector<Surface> surfaces;
  for (const RejectedRegion& rejected : regions) {
    for (const NodeId node : rejected.region.nodes) {
      if (scene.contains(node))
        surfaces.push_back({scene.node(node).id, rejected.geometric ? 0U : 1U});
    }
  }
  std::ranges::sort(surfaces);
  return surfaces;
}

/// Every pixel tests every box, so those past a limit are merged.
std::vector<Box> boxesOf(Regions regions, const dvec3& origin) {
  constexpr std::size_t most = 64;
  std::vector<Box> boxes;
  for (const RejectedRegion& rejected : regions) {
    for (const Bounds& bounds : rejected.region.boxes) {
      if (bounds.empty()) continue;
      const Box box{vec4(bounds.min - origin, rejected.geometric ? 1 : 0),
                    vec4(bounds.max - origin, 0)};
      if (boxes.size() < most) boxes.push_back(box);
      Box& last = boxes.back();
      last = {
          vec4(glm::min(vec3(last.least), vec3(box.least)), std::max(last.least.w, box.least.w)),
          glm::max(last.most, box.most)};
    }
  }
  return boxes;
}

/// Towards the first sun that casts shadows, or zero.
vec3 toSun(const ModuleContext& context) {
  if (!context.blackboard.has(shadowMaps)) return vec3(0);
  const GpuScene& scene = context.draw.gpuScene;
  for (const PlacedLight& placed : scene.lights().first(scene.directionalLightCount())) {
    if (placed.light.castsShadows) return -placed.direction;
  }
  const std::optional<EnvironmentSun> sun = context.blackboard.get(environmentSun);
  return sun ? -sun->direction : vec3(0);
}

class ReactiveMaskPass : public RenderModule {
 public:
  ReactiveMaskPass()
      : RenderModule({.type = "ReactiveMaskPass",
                      .reads = {{.resource = sceneDepthAttachment, .optional = true},
                                {.resource = shadowMaps, .optional = true},
                                {.resource = environmentSun, .optional = true}},
                      .creates = {reactiveMask}}) {}

  Preparation prepare(const ModuleContext& context) override {
    const std::optional<Regions> regions = context.blackboard.get(rejectedRegions);
    if (!regions || !context.isOffered(sceneDepthAttachment)) return {.enabled = false};
    if (surfacesOf(*regions, context.draw.scene).empty()) return {};
    return {.enabled = context.isOffered(sceneId), .requirements = {sceneId}};
  }

  void setup(ModuleContext& context) override {
    const Regions regions = context.blackboard.expect(rejectedRegions);
    TextureHandle mask = drawShapes(context, regions);
    for (const RejectedRegion& rejected : regions) {
      if (!rejected.region.mask) continue;
      context.graph.addPass("AddReactiveMask", [&](PassBuilder& pass) {
        pass.sample("given", context.graph.importTexture("reset mask", rejected.region.mask));
        pass.setUniform("channels", vec4(1, rejected.geometric ? 1 : 0, 0, 0));
        mask = pass.attach(mask);
        pass.setExecute([this](PassContext& gpu) {
          constexpr BlendEquation greater{BlendFactor::One, BlendFactor::One, BlendOperation::Max};
          gpu.setProgram(shader_, {.blend = {greater, greater}});
          gpu.draw(3);
        });
      });
    }
    context.blackboard.set(reactiveMask, mask);
  }

 private:
  TextureHandle drawShapes(ModuleContext& context, Regions regions) const {
    Graph& graph = context.graph;
    const std::vector<Surface> surfaces = surfacesOf(regions, context.draw.scene);
    const std::vector<Box> boxes = boxesOf(regions, context.draw.camera.position());
    return graph.addPass("ReactiveMask", [&](PassBuilder& pass) {
      if (!surfaces.empty()) {
        context.read(pass, sceneId);
        pass.load("surfaces", graph.upload("reset surfaces", std::as_bytes(std::span(surfaces))));
      }
      if (!boxes.empty()) {
        context.read(pass, sceneDepthAttachment);
        pass.setUniform("toSun", toSun(context));
        pass.load("boxes", graph.upload("reset boxes", std::as_bytes(std::span(boxes))));
      }
      pass.setUniform("counts", uvec2(surfaces.size(), boxes.size()));
      pass.setExecute([this](PassContext& gpu) {
        gpu.setProgram(shader_);
        gpu.draw(3);
      });
      const TextureHandle mask =
          pass.createTexture({.format = Format::RG8Unorm, .label = reactiveMask.text});
      graph.setDomain(mask, "shares of history to drop");
      return pass.attach({.texture = mask, .discard = true});
    });
  }

  Shader shader_{shaders::modules, "reactive_mask_pass/reactive_mask.wgsl"};
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::reactiveMaskPass() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<ReactiveMaskPass>();
  return module;
}

}  // namespace weft
