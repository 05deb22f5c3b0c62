#include <algorithm>
#include <weft/frame/pixel_pass.hpp>
#include <weft/modules/ambient_occlusion.hpp>
#include <weft/modules/velocity_source.hpp>
#include <weft/pipeline/module_context.hpp>
#include <weft/pipeline/screen_space.hpp>

#include "modules_shaders.hpp"

namespace weft {
namespace {

using namespace FrameResources;

constexpr std::string_view guidedDomain = "visibility and linear depth, packed";

/// As in horizons.wgsl.
struct Search {
  float radius;
  std::uint32_t slices;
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
  constexpr std::uint32_t slicesPerFrame = 2;
  constexpr std::uint32_t slicesPerImage = 6;
  const FrameTime& frame = context.frame;
  const double radius = context.settings.get(aoRadiusSetting);
  return {static_cast<float>(radius > 0 ? radius : radiusFor(context.draw.gpuScene.bounds())),
          std::max(slicesPerFrame, frame.offline ? slicesPerImage / frame.sampleCount : 0)};
}

bool usesStoredNormals(const ModuleContext& context) {
  return context.settings.get(aoNormalsSetting) == NormalSource::Stored;
}

class AmbientOcclusion : public RenderModule {
 public:
  AmbientOcclusion()
      : RenderModule({.type = "AmbientOcclusion",
                      .reads = {{sceneDepthAttachment}},
                      .writes = {ambientOcclusion, occlusionImage},
                      .disabledBy = "ao.enabled=false"}) {}

  Preparation prepare(const ModuleContext& context) override {
    const bool hasIndirectLight = context.draw.scene.environment.radiance != vec3(0);
    Preparation preparation{.enabled = context.settings.get(aoEnabledSetting) &&
                                       (hasIndirectLight || context.isRequired(occlusionImage))};
    if (usesStoredNormals(context)) preparation.requirements.push_back(sceneNormal);
    if (!context.frame.offline && usesStoredVelocity(context))
      preparation.requirements.push_back(motionVector);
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
  struct Horizons {
    TextureHandle visibility;
    TextureHandle normals;
  };

  Horizons searchHorizons(ModuleContext& context) const {
    const dvec2 scale(context.settings.get(aoScaleSetting));
    Horizons found;
    context.graph.addPass("OcclusionHorizons", [&](PassBuilder& pass) {
      context.read(pass, sceneDepthAttachment);
      if (usesStoredNormals(context)) context.read(pass, sceneNormal);
      pass.setUniform("search", searchFor(context));
      const auto create = [&](Name name, Format format, std::string_view domain) {
        const TextureHandle texture =
            pass.createTexture({.format = format, .label = name.text, .scale = scale});
        context.graph.setDomain(texture, domain);
        return pass.store(name, texture);
      };
      found = {create("noisyOcclusion", Format::R32Uint, guidedDomain),
               create("occlusionNormals", Format::RGBA8Unorm, "view-space unit vector")};
      dispatchOver(pass, horizons_, found.visibility);
    });
    return found;
  }

  TextureHandle filter(ModuleContext& context, const Horizons& found) const {
    const TextureDesc desc{.format = Format::R32Uint,
                           .label = ambientOcclusion.text,
                           .size = context.graph.sizeOf(found.visibility)};
    return context.graph.addPass("OcclusionFilter", [&](PassBuilder& pass) {
      pass.sample("noisyOcclusion", found.visibility);
      pass.sample("occlusionNormals", found.normals);
      History& history = context.history;
      const bool keepsHistory = !context.frame.offline;
      const TextureHandle previous =
          keepsHistory ? history.importPreviousIfCompatible(desc.label, desc) : TextureHandle();
      if (previous) {
        pass.sample("previousOcclusion", previous);
        if (usesStoredVelocity(context)) context.read(pass, motionVector);
        pass.setUniform("previousDepthPlane", previousDepthPlane(context.draw));
      }
      const TextureHandle result =
          keepsHistory ? history.createNext(desc.label, desc) : pass.createTexture(desc);
      context.graph.setDomain(result, guidedDomain);
      dispatchOver(pass, filter_, result);
      return pass.store("result", result, {.discard = true});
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

  static void dispatchOver(PassBuilder& pass, const Shader& shader, TextureHandle target) {
    pass.setExecute([&shader, size = pass.graph().sizeOf(target)](PassContext& gpu) {
      gpu.dispatch(shader, size);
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
