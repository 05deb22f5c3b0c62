#include <weft/frame/pixel_pass.hpp>
#include <weft/modules/subsurface.hpp>
#include <weft/pipeline/module_context.hpp>

#include "modules_shaders.hpp"

namespace weft {
namespace {

using namespace FrameResources;

class SssProfile : public RenderModule {
 public:
  SssProfile()
      : RenderModule(
            {.type = "SSSProfile", .reads = {{visibility}}, .writes = {subsurfaceProfile}}) {}

  Preparation prepare(const ModuleContext& context) override {
    return {.enabled = context.isRequired(subsurfaceProfile)};
  }

  void setup(ModuleContext& context) override {
    context.graph.addPass("SubsurfaceProfile", [&](PassBuilder& pass) {
      context.read(pass, visibility);
      const TextureHandle profile =
          pass.createTexture({.format = Format::RGBA16Float, .label = subsurfaceProfile.text});
      context.graph.setDomain(profile, "radius in metres, and share");
      context.blackboard.set(subsurfaceProfile,
                             shadePixels(pass, context.draw.device, shader_, profile));
    });
  }

 private:
  Shader shader_{shaders::modules, "subsurface/profile.wgsl"};
};

class SubsurfaceDiffusion : public RenderModule {
 public:
  SubsurfaceDiffusion()
      : RenderModule(
            {.type = "SubsurfaceDiffusion",
             .reads =
                 {{sceneColor}, {sceneDiffuse}, {sceneAlbedo}, {subsurfaceProfile}, {linearDepth}},
             .writes = {sceneColor}}) {}

  Preparation prepare(const ModuleContext& context) override {
    return {.enabled = context.draw.gpuScene.hasSubsurface()};
  }

  void setup(ModuleContext& context) override {
    const auto readInputs = [&](PassBuilder& pass) {
      for (const auto& key : {sceneDiffuse, sceneAlbedo, subsurfaceProfile, linearDepth})
        context.read(pass, key);
    };
    const TextureHandle across = context.graph.addPass("DiffuseAcross", [&](PassBuilder& pass) {
      readInputs(pass);
      return shadePixels(pass, context.draw.device, shader_,
                         pass.createTexture({.format = context.draw.colorFormat}));
    });
    context.graph.setDomain(across, "diffuse light without albedo");
    context.graph.addPass("DiffuseDown", [&](PassBuilder& pass) {
      readInputs(pass);
      context.read(pass, sceneColor);
      pass.sample("spreadAcross", across);
      context.shadeSceneColor(pass, shader_);
    });
  }

 private:
  Shader shader_{shaders::modules, "subsurface/diffuse.wgsl"};
};

}  // namespace

const std::shared_ptr<RenderModule>& ForwardPlusModules::sssProfile() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<SssProfile>();
  return module;
}

const std::shared_ptr<RenderModule>& ForwardPlusModules::subsurfaceDiffusion() {
  static const std::shared_ptr<RenderModule> module = std::make_shared<SubsurfaceDiffusion>();
  return module;
}

}  // namespace weft
