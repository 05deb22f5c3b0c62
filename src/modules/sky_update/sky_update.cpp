#include <bit>
#include <weft/modules/sky_update.hpp>
#include <weft/pipeline/module_context.hpp>

#include "modules_shaders.hpp"
#include "panorama.hpp"

namespace weft {
namespace {

constexpr std::uint32_t faces = 6;
/// Of the roughest mip.
constexpr std::uint32_t smallestSide = 16;

TextureDesc cubeDesc(std::uint32_t side, std::uint32_t mips, std::string_view label = {}) {
  return {.label = label, .size = {side, side}, .mips = mips, .layers = faces};
}

class SkyUpdate : public RenderModule {
 public:
  SkyUpdate()
      : RenderModule({.type = "SkyUpdate",
                      .writes = {FrameResources::environmentLight, FrameResources::backdrop}}) {}

  Preparation prepare(const ModuleContext& context) override {
    const Environment& environment = context.draw.scene.environment;
    return {.enabled = environment.image || environment.backdrop};
  }

  void setup(ModuleContext& context) override {
    const Environment& environment = context.draw.scene.environment;
    const auto upload = [&](std::string_view name, const std::shared_ptr<const Image>& image) {
      auto& panorama = context.shared.state<Panorama>(name);
      panorama.update(context.draw.device, image);
      return Backdrop{context.graph.importTexture(name, panorama.texture),
                      environment.radiance * panorama.scale};
    };
    Backdrop seen;
    if (environment.image) {
      seen = upload("environment image", environment.image);
      context.blackboard.set(FrameResources::environmentLight, prefilter(context, seen));
    }
    if (environment.backdrop) seen = upload("backdrop image", environment.backdrop);
    context.blackboard.set(FrameResources::backdrop, seen);
  }

 private:
  EnvironmentLight prefilter(ModuleContext& context, const Backdrop& image) const {
    Graph& graph = context.graph;
    const std::uint64_t contents = graph.resource(image.panorama).identity;
    const std::uint32_t side =
        std::clamp(std::bit_ceil(graph.sizeOf(image.panorama).width / 4), 256U, 512U);
    const auto mips = static_cast<std::uint32_t>(std::bit_width(side / smallestSide));
    auto filtered = context.shared.cache("environmentCube", cubeDesc(side, mips), contents);
    if (filtered.valid) return {filtered.handle, image.scale};

    TextureHandle cube = graph.createTexture(cubeDesc(side, mips, "unfiltered environment"));
    cube = fill(graph, "ProjectEnvironment", "project", "panorama", image.panorama, cube.mip(0));
    for (std::uint32_t mip = 1; mip < mips; ++mip) {
      cube = fill(graph, "HalveEnvironment", "halve", "larger", cube.mip(mip - 1), cube.mip(mip));
    }
    for (std::uint32_t mip = 0; mip < mips; ++mip) {
      const float share = static_cast<float>(mip) / static_cast<float>(mips - 1);
      filtered.handle = fill(graph, "PrefilterEnvironment", "prefilter", "cube", cube,
                             filtered.handle.mip(mip), share);
    }
    return {filtered.handle, image.scale};
  }

  /// Adds a pass that fills one mip of a cube from `source`.
  TextureHandle fill(Graph& graph, std::string_view name, const char* entry, Name binding,
                     TextureHandle source, TextureHandle target, float mipShare = 0) const {
    return graph.addPass(name, [&](PassBuilder& pass) {
      pass.sample(binding, source);
      pass.setUniform("mipShare", mipShare);
      pass.setExecute([shader = shader_.entry(entry), side = graph.sizeOf(target).width](
                          PassContext& gpu) { gpu.dispatch(shader, uvec3(side, side, faces)); });
      return pass.store("result", target);
    });
  }

  Shader shader_{shaders::modules, "sky_update/prefilter.wgsl"};
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::skyUpdate() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<SkyUpdate>();
  return module;
}

}  // namespace weft
