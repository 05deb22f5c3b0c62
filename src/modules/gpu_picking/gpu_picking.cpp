#include <cstring>
#include <weft/modules/gpu_picking.hpp>
#include <weft/pipeline/module_context.hpp>
#include <weft/pipeline/pick.hpp>

#include "modules_shaders.hpp"

namespace weft {
namespace {

using namespace FrameResources;

/// As in gpu_picking.wgsl.
struct Answer {
  float x, y, z;
  std::uint32_t record;
};

void answer(const std::vector<Pick>& asked, const Readback& data, const DrawContext& draw) {
  for (std::size_t index = 0; index < asked.size(); ++index) {
    asked[index].answer(
        data,
        [index, origin = draw.camera.position(), drawables = draw.gpuScene.drawables()](
            std::span<const std::byte> bytes) -> std::optional<PickHit> {
          Answer found{};
          std::memcpy(&found, &bytes[index * sizeof found], sizeof found);
          if (found.record >= drawables->size()) return std::nullopt;
          return PickHit{(*drawables)[found.record], origin + dvec3(found.x, found.y, found.z)};
        });
  }
}

class GpuPicking : public RenderModule {
 public:
  GpuPicking()
      : RenderModule({.type = "GPUPicking",
                      .reads = {{visibility, Read::Version::Final},
                                {visibleSurfaces, Read::Version::Final}}}) {}

  Preparation prepare(const ModuleContext& context) override {
    return {.enabled = context.blackboard.has(picks)};
  }

  void setup(ModuleContext& context) override {
    const std::vector<Pick>& asked = context.blackboard.expect(picks);
    const DrawContext& draw = context.draw;
    const dvec2 scale = dvec2(draw.renderSize.width, draw.renderSize.height) /
                        dvec2(draw.outputSize.width, draw.outputSize.height);
    std::vector<vec2> positions(asked.size());
    std::ranges::transform(asked, positions.begin(),
                           [&](const Pick& pick) { return (dvec2(pick.pixel()) + 0.5) * scale; });

    const BufferHandle answers = context.graph.addPass("Pick", [&](PassBuilder& pass) {
      context.read(pass, visibility);
      pass.sample("depth", context.blackboard.expect(visibleSurfaces).depth);
      pass.load("positions",
                context.graph.upload("picked pixels", std::as_bytes(std::span(positions))));
      pass.setExecute(
          [this, &asked](PassContext& gpu) { gpu.dispatch(shader_, uvec3(asked.size(), 1, 1)); });
      return pass.store("answers",
                        pass.createBuffer({asked.size() * sizeof(Answer), "pick answers"}));
    });
    context.graph.addPass("ReadPicks", [&](PassBuilder& pass) {
      pass.copyFrom(answers);
      pass.sideEffect();
      pass.setExecute([&context, &asked, answers](PassContext& gpu) {
        context.history.onCommit([&context, &asked, data = gpu.read(gpu.getBuffer(answers))] {
          answer(asked, data, context.draw);
        });
      });
    });
  }

 private:
  Shader shader_{shaders::modules, "gpu_picking/gpu_picking.wgsl"};
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::gpuPicking() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<GpuPicking>();
  return module;
}

}  // namespace weft
