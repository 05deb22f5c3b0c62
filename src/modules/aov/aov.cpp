#include <fmt/core.h>

#include <algorithm>
#include <weft/draw/scene_renderer.hpp>
#include <weft/frame/pixel_pass.hpp>
#include <weft/modules/aov.hpp>
#include <weft/pipeline/module_context.hpp>
#include <weft/pipeline/sampling.hpp>
#include <weft/pipeline/screen_space.hpp>
#include <weft/scene/instance_ids.hpp>

#include "modules_shaders.hpp"

// The frame's own signals will not do: they are jittered, have the render size and lack glass. So
// the surfaces are drawn once more, for the last sample alone.

namespace weft {
namespace {

using FrameResources::occlusionImage;
using Phase = SceneRenderer::Phase;

constexpr std::size_t indexOf(Aov aov) {
  return static_cast<std::size_t>(aov);
}

bool has(const std::vector<Aov>& wanted, Aov aov) {
  return std::ranges::count(wanted, aov) != 0;
}

/// The view with no jitter, at the output size.
const DrawContext& steadyView(const ModuleContext& context) {
  auto& steady = context.graph.arena().make<DrawContext>(context.draw);
  const Size size = steady.outputSize;
  steady.camera = resampled(steady.camera, steady.renderSize, size);
  steady.previousCamera = resampled(steady.previousCamera, steady.renderSize, size);
  steady.renderSize = size;
  ViewUniforms& uniforms = steady.uniforms;
  const dvec3 origin = steady.camera.position();
  uniforms.setCamera(steady.camera, origin, size);
  uniforms.previousClipFromWorld = clipFromWorld(steady.previousCamera, size.aspect(), origin);
  uniforms.gradientScale = 1;
  return steady;
}

/// As in unpack.wgsl.
BufferHandle uploadInstanceIds(const ModuleContext& context) {
  const GpuScene& scene = context.draw.gpuScene;
  const InstanceIds ids(context.draw.scene);
  std::vector<std::uint32_t> table(scene.drawableCount() + 1);
  for (std::uint32_t record = 0; record < scene.drawableCount(); ++record) {
    const Drawable& drawable = scene.drawable(record);
    table[record + 1] = ids.of(drawable.node, drawable.instance);
  }
  return context.graph.upload("instance IDs", std::as_bytes(std::span(table)));
}

class AovPasses {
 public:
  AovPasses(ModuleContext& context, const std::vector<Aov>& wanted)
      : context_(context), wanted_(wanted) {}

  /// Returns the textures by their Aov.
  std::array<TextureHandle, aovNames.size()> add() {
    if (has(wanted_, Aov::Ao)) averageOcclusion();
    if (context_.frame.isLastSample()) {
      // The graph culls these if nothing but AO is wanted.
      const DrawContext& steady = steadyView(context_);
      unpack(steady, drawSurfaces(steady));
    }
    return textures_;
  }

 private:
  [[nodiscard]] TextureDesc descOf(std::string_view label, Format format) const {
    return {.format = format, .label = label, .size = context_.draw.outputSize};
  }

  TextureHandle drawSurfaces(const DrawContext& steady) {
    static const Shader surfaces(shaders::modules, "aov/surfaces.wgsl");
    const bool shaded = has(wanted_, Aov::Normal) || has(wanted_, Aov::Albedo);
    const bool moves = has(wanted_, Aov::Velocity);
    return context_.graph.addPass("AovSurfaces", [&](PassBuilder& pass) {
      const auto attach = [&](std::string_view label, Format format) {
        return pass.attach(pass.createTexture(descOf(label, format)));
      };
      readLiveTextures(pass, steady);
      pass.setUniform("view", steady.uniforms);
      const TextureHandle hits = attach("hits", Format::RGBA32Uint);
      for (const Aov aov : {Aov::Normal, Aov::Albedo}) {
        if (shaded)
          textures_.at(indexOf(aov)) = attach(aovNames.at(indexOf(aov)), Format::RGBA16Float);
      }
      attach("hit depth", Format::Depth32Float);
      pass.setExecute([&steady, &queue = context_.renderQueue,
                       opaque = shaded || moves ? Phase::Opaque : Phase::Coverage,
                       shader = surfaces.defineIf(shaded, "SHADED").defineIf(moves, "MOTION")](
                          PassContext& gpu) {
        const DrawOptions options{.camera = steady.camera, .depthWrite = true, .blend = Blend()};
        SceneRenderer renderer(steady, gpu);
        renderer.render(queue, opaque, shader, options);
        renderer.render(queue, Phase::Transparent, shader, options);
      });
      return hits;
    });
  }

  void unpack(const DrawContext& steady, TextureHandle hits) {
    static const Shader shader(shaders::modules, "aov/unpack.wgsl");
    constexpr std::array<std::pair<Aov, Format>, 4> packed{{{Aov::Depth, Format::R32Float},
                                                            {Aov::Id, Format::R32Uint},
                                                            {Aov::Instance, Format::R32Uint},
                                                            {Aov::Velocity, Format::RG32Float}}};
    context_.graph.addPass("AovUnpack", [&](PassBuilder& pass) {
      pass.sample("hits", hits);
      pass.setUniform("view", steady.uniforms);
      if (has(wanted_, Aov::Instance)) pass.load("instanceIds", uploadInstanceIds(context_));
      for (const auto& [aov, format] : packed) {
        if (!has(wanted_, aov)) continue;
        const std::string_view name = aovNames.at(indexOf(aov));
        textures_.at(indexOf(aov)) = pass.store(name, pass.createTexture(descOf(name, format)));
      }
      pass.setExecute([&steady](PassContext& gpu) { gpu.dispatch(shader, steady.outputSize); });
    });
  }

  void averageOcclusion() {
    static const Shader shader(shaders::modules, "aov/occlusion.wgsl");
    const FrameTime& frame = context_.frame;
    const TextureDesc desc = descOf("mean occlusion", Format::R32Float);
    textures_.at(indexOf(Aov::Ao)) = context_.graph.addPass("AovOcclusion", [&](PassBuilder& pass) {
      const Size size = context_.graph.sizeOf(context_.read(pass, occlusionImage));
      History& history = context_.history;
      if (frame.sample > 0)
        pass.sample("meanSoFar", history.importPreviousIfCompatible(desc.label, desc));
      pass.setUniform("weight", 1 / static_cast<float>(frame.sample + 1));
      pass.setUniform("scale",
                      vec2(size.width, size.height) / vec2(desc.size.width, desc.size.height));
      return shadePixels(
          pass, context_.draw.device, shader,
          frame.isLastSample() ? pass.createTexture(desc) : history.createNext(desc.label, desc));
    });
  }

  ModuleContext& context_;
  const std::vector<Aov>& wanted_;
  std::array<TextureHandle, aovNames.size()> textures_{};
};

}  // namespace

AovCapture::AovCapture(std::vector<Aov> wanted)
    : RenderModule({.type = "AovCapture"}), wanted_(std::move(wanted)) {}

Readback AovCapture::readback(Aov aov) const {
  const Readback& result = results_.at(indexOf(aov));
  if (result) return result;
  throw Error(ErrorCode::InvalidArgument,
              fmt::format("the last frame made no '{}' AOV", aovNames.at(indexOf(aov))),
              {.module = type(), .remedy = "request it, and render a view that has this module"});
}

Preparation AovCapture::prepare(const ModuleContext& context) {
  results_ = {};
  if (has(wanted_, Aov::Ao)) return {.requirements = {occlusionImage}};
  return {.enabled = !wanted_.empty() && context.frame.isLastSample()};
}

void AovCapture::setup(ModuleContext& context) {
  const auto textures = AovPasses(context, wanted_).add();
  if (!context.frame.isLastSample()) return;
  context.graph.addPass("ReadAovs", [&](PassBuilder& pass) {
    for (const Aov aov : wanted_) pass.copyFrom(textures.at(indexOf(aov)));
    pass.sideEffect();
    pass.setExecute([this, textures](PassContext& gpu) {
      for (const Aov aov : wanted_)
        results_.at(indexOf(aov)) = gpu.read(gpu.getTexture(textures.at(indexOf(aov))));
    });
  });
}

}  // namespace weft
