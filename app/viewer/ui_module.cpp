#include "ui_module.hpp"

#include <weft/pipeline/module_context.hpp>

#include "viewer_shaders.hpp"

namespace weft::viewer {
namespace {

constexpr VertexStream vertexStream{
    .stride = sizeof(UiDrawing::Vertex),
    .attributes = {VertexFormat::Float32x2, VertexFormat::Float32x2, VertexFormat::Unorm8x4}};

void draw(PassContext& gpu, const UiDrawing& drawing, const Buffer& vertices,
          const Buffer& indices) {
  const bool encodes = infoOf(gpu.targetFormat()).kind == TexelKind::Srgb;
  const Shader shader = Shader(shaders::viewer, "ui.wgsl").defineIf(encodes, "ALREADY_SRGB");
  gpu.setUniform("targetSize", vec2(gpu.targetSize().width, gpu.targetSize().height));
  gpu.setVertexBuffer(0, vertices);
  gpu.setIndexBuffer(indices);
  for (const UiDrawing::Batch& batch : drawing.batches) {
    const Commands::Scope scope(gpu);
    gpu.bind("image", batch.image);
    gpu.bind("imageSampler", Sampler{.magnify = batch.filter, .minify = batch.filter});
    gpu.setProgram(shader, {.blend = Blend::straightAlpha(), .streams = {vertexStream}});
    gpu.setScissor(batch.clip);
    gpu.drawIndexed(
        {.indices = batch.indices, .firstIndex = batch.firstIndex, .baseVertex = batch.baseVertex});
  }
}

}  // namespace

UiModule::UiModule() : RenderModule({.type = "UI", .creates = {FrameResources::presentedColor}}) {}

void UiModule::setup(ModuleContext& context) {
  Graph& graph = context.graph;
  const BufferHandle vertices =
      graph.upload("UI vertices", std::as_bytes(std::span(drawing.vertices)));
  const BufferHandle indices =
      graph.upload("UI indices", std::as_bytes(std::span(drawing.indices)));
  graph.addPass("UI", [&](PassBuilder& pass) {
    pass.read(vertices, Usage::Vertex);
    pass.read(indices, Usage::Index);
    for (const UiDrawing::Batch& batch : drawing.batches) {
      pass.read(graph.importTexture("UI image", batch.image));
    }
    pass.setExecute([this, vertices, indices](PassContext& gpu) {
      draw(gpu, drawing, gpu.getBuffer(vertices), gpu.getBuffer(indices));
    });
    const Attachment target{.texture = context.presentationTarget(pass), .clear = vec4(0, 0, 0, 1)};
    context.blackboard.set(FrameResources::presentedColor, pass.attach(target));
  });
}

}  // namespace weft::viewer
