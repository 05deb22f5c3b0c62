#include <weft/modules/debug_lines.hpp>
#include <weft/pipeline/module_context.hpp>

#include "modules_shaders.hpp"

namespace weft {
namespace {

using namespace FrameResources;

/// The vertex inputs of debug_lines.wgsl.
struct LineInstance {
  vec4 fromAndWidth;
  vec4 toAndOnTop;
  vec4 color;
};

class DebugLines : public RenderModule {
 public:
  DebugLines()
      : RenderModule({.type = "DebugLines",
                      .reads = {{sceneColor}, {sceneDepthAttachment}},
                      .writes = {sceneColor}}) {}

  Preparation prepare(const ModuleContext& context) override {
    return {.enabled = !context.draw.scene.debugLines.empty()};
  }

  void setup(ModuleContext& context) override {
    context.graph.addPass("DebugLines", [&](PassBuilder& pass) {
      pass.testDepth(context.blackboard.expect(sceneDepthAttachment));
      context.blackboard.set(sceneColor, pass.attach(context.blackboard.expect(sceneColor)));
      pass.setExecute([this, &draw = context.draw](PassContext& gpu) { drawLines(draw, gpu); });
    });
  }

 private:
  void drawLines(const DrawContext& draw, PassContext& gpu) const {
    const dvec3 origin = draw.camera.position();
    const double scale = static_cast<double>(draw.renderSize.height) / draw.outputSize.height;
    std::vector<LineInstance> lines;
    lines.reserve(draw.scene.debugLines.size());
    for (const DebugLine& line : draw.scene.debugLines) {
      lines.push_back({dvec4(line.from - origin, line.width * scale),
                       dvec4(line.to - origin, line.onTop ? 1 : 0), line.color});
    }
    constexpr VertexFormat four = VertexFormat::Float32x4;
    gpu.setProgram(shader_, {.mode = DrawMode::TriangleStrip,
                             .depthTest = DepthTest::NearerOrEqual,
                             .blend = Blend::premultiplied(),
                             .streams = {{{sizeof(LineInstance), true, {four, four, four}}}}});
    gpu.setVertexData(0, std::as_bytes(std::span(lines)));
    gpu.draw(4, static_cast<std::uint32_t>(lines.size()));
  }

  Shader shader_{shaders::modules, "debug_lines/debug_lines.wgsl"};
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::debugLines() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<DebugLines>();
  return module;
}

}  // namespace weft
