#include <algorithm>
#include <weft/frame/pixel_pass.hpp>
#include <weft/modules/ambient_occlusion.hpp>
#include <weft/modules/velocity_source.hpp>
#include <weft/pipeline/module_context.hpp>
#include <weft/pipeline/reactive_mask.hpp>
#include <weft/pipeline/screen_space.hpp>

#include "modules_shaders.hpp"

namespace weft {
namespace {

using namespace FrameResources;

constexpr std::string_view guidedDomain = "visibility and linear depth, packed";

/// As in horizons.wgsl.
struct Search {
  float radius;
  std::uint32_t crosses;
};

/// A scene's thinnest side tells how large the things in it are, however far its ground reaches.
double radiusFor(const Bounds& scene) {
  constexpr double share = 0.25;
  if (scene.empty()) return 0;
  const dvec3 extent = scene.max - scene.min;
  return share * std::min({extent.x, extent.y, extent.z});
}

Search searchFor(const ModuleContext& context) {
  // An image of few samples has neither history nor accumulation to hide its noise.
  constexpr std::uint32_t crossesPerImage = 3;
  const FrameTime& frame = context.frame;
  const double radius = context.settings.get(aoRadiusSetting);
  return {static_cast<float>(radius > 0 ? radius : radiusFor(context.draw.gpuScene.bounds())),
          frame.offline ? divideUp(crossesPerImage, frame.sampleCount) : 1};
}

/// The more frames or samples are averaged, the less each needs blurring. An image's last sample
/// may be shown alone.
float spreadFor(const FrameTime& frame) {
  constexpr float fullyBlurred = 4;
  if (!frame.offline) return 0.5F;
  if (frame.isLastSample()) return 1;
  return std::min(fullyBlurred / static_cast<float>(frame.sampleCount), 1.0F);
}

bool usesStoredNormals(const ModuleContext& context) {
  return context.settings.get(aoNormalsSetting) == NormalSource::Stored;
}

void readHistory(const ModuleContext& context, PassBuilder& pass, const TextureDesc& desc) {
  const HistoryUse use{.kind = HistoryKind::Occlusion,
                       .masked = static_cast<bool>(context.readIfPresent(pass, reactiveMask))};
  const TextureHandle previous = context.history.importPreviousIfCompatible(desc.label, desc, use);
  if (!previous) return;
  pass.sample("previousOcclusion", previous);
  if (usesStoredVelocity(context)) context.read(pass, storedVelocityOf(context));
  pass.setUniform("previousDepthPlane", previousDepthPlane(context.draw));
}

class AmbientOcclusion : public RenderModule {
 public:
  AmbientOcclusion()
      : RenderModule(
            {.type = "AmbientOcclusion",
             .reads = {{sceneDepthAttachment}, {.resource = reactiveMask, .optional = true}},
             .writes = {ambientOcclusion, occlusionImage},
             .disabledBy = "ao.enabled=false"}) {}

  Preparation prepare(const ModuleContext& context) override {
    const bool hasIndirectLight = context.draw.scene.environment.radiance != vec3(0);
    Preparation preparation{.enabled = context.settings.get(aoEnabledSetting) &&
                                       (hasIndirectLight || context.isRequired(occlusionImage))};
    if (usesStoredNormals(context)) preparation.requirements.push_back(sceneNormal);
    if (!context.frame.offline && usesStoredVelocity(context))
      preparation.requirements.push_back(storedVelocityOf(context));
    return preparation;
  }

  void setup(ModuleContext& context) override {
    const TextureHandle filtered = filter(context, searchHorizons(context));
    const LightingInput input = [filtered](PassBuilder& pass) {
      pass.sample(ambientOcclusion, filtered);
    };
    context.blackboard.set(ambientOcclusion, input);
    if (context.isRequired(occlusionImage)) reconstruct(context, filtered);
  }

 private:
  TextureHandle searchHorizons(ModuleContext& context) const {
    return context.graph.addPass("OcclusionHorizons", [&](PassBuilder& pass) {
      context.read(pass, sceneDepthAttachment);
      if (usesStoredNormals(context)) context.read(pass, sceneNormal);
      pass.setUniform("search", searchFor(context));
      const TextureHandle noisy =
          pass.createTexture({.format = Format::R32Uint,
                              .label = "noisyOcclusion",
                              .scale = dvec2(context.settings.get(aoScaleSetting))});
      context.graph.setDomain(noisy, guidedDomain);
      return computeTexels(pass, horizons_, noisy);
    });
  }

  TextureHandle filter(ModuleContext& context, TextureHandle noisy) const {
    const TextureDesc desc{.format = Format::R32Uint,
                           .label = ambientOcclusion.text,
                           .size = context.graph.sizeOf(noisy)};
    return context.graph.addPass("OcclusionFilter", [&](PassBuilder& pass) {
      pass.sample("noisyOcclusion", noisy);
      pass.setUniform("spread", spreadFor(context.frame));
      const bool keepsHistory = !context.frame.offline;
      if (keepsHistory) readHistory(context, pass, desc);
      const TextureHandle result =
          keepsHistory ? context.history.createNext(desc.label, desc) : pass.createTexture(desc);
      context.graph.setDomain(result, guidedDomain);
      return computeTexels(pass, filter_, result);
    });
  }

  void reconstruct(ModuleContext& context, TextureHandle filtered) const {
    const Device& device = context.draw.device;
    context.graph.addPass("OcclusionImage", [&](PassBuilder& pass) {
      context.read(pass, sceneDepthAttachment);
      pass.sample(ambientOcclusion, filtered);
      const TextureHandle image = pass.createTexture(
          {.format = device.firstStorable({Format::R16Float, Format::RGBA16Float}),
           .label = occlusionImage.text});
      context.graph.setDomain(image, "ambient visibility");
      context.blackboard.set(occlusionImage, shadePixels(pass, device, image_, image));
    });
  }

  Shader horizons_{shaders::modules, "ambient_occlusion/horizons.wgsl"};
  Shader filter_{shaders::modules, "ambient_occlusion/filter.wgsl"};
  Shader image_{shaders::modules, "ambient_occlusion/image.wgsl"};
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::ambientOcclusion() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<AmbientOcclusion>();
  return module;
}

}  // namespace weft
