#include "support/rendering.hpp"

#include <cmath>
#include <utility>

namespace weft::test {

Renderer& renderer() {
  static Renderer shared(device());
  return shared;
}

Camera frontCamera(double halfHeight, Projection projection) {
  return Camera::lookAt({0, 0, 5}, {0, 0, 0},
                        {.projection = projection,
                         .yFov = 2 * std::atan(halfHeight / 5),
                         .halfHeight = halfHeight,
                         .zNear = 0.1,
                         .zFar = 100});
}

View plainView(const Camera& camera, Size size) {
  View view{.camera = camera,
            .size = size,
            .format = Format::RGBA16Float,
            .pipeline = createForwardPlusPipeline()};
  for (const SettingInfo* setting : allSettings()) {
    const std::string_view key = setting->key;
    if (key.ends_with(".enabled") || key == "dither") view.settings.set(key, "false");
    if (key == "aa" || key == "tonemap") view.settings.set(key, "none");
  }
  return view;
}

RenderPipeline& pipelineOf(View& view) {
  return *std::const_pointer_cast<RenderPipeline>(view.pipeline);
}

Image still(const Scene& scene, View& view, std::uint32_t samples) {
  return renderer().renderImage(scene, view, {.samples = samples});
}

Image nextFrame(const Scene& scene, View& view, double time) {
  renderer().render(scene, view, time);
  return view.output().read();
}

Material lambertian(vec3 albedo) {
  return {.baseColor = vec4(albedo, 1), .roughness = 1, .specular = 0};
}

Material unlit(vec4 color) {
  return {.baseColor = color,
          .alphaMode = color.a < 1 ? AlphaMode::Blend : AlphaMode::Opaque,
          .unlit = true};
}

NodeId addShape(Scene& scene, Geometry geometry, Material material, const dmat4& transform) {
  return scene.addNode(
      {.transform = transform, .mesh = scene.addMesh(std::move(geometry), std::move(material))});
}

NodeId addSun(Scene& scene, const dvec3& direction, float lux) {
  return scene.addNode({.transform = Camera::lookAt({0, 0, 0}, direction).transform,
                        .light = Light{.type = LightType::Directional, .intensity = lux}});
}

std::shared_ptr<RenderModule> moduleOf(ModuleDesc desc, std::function<void(ModuleContext&)> setup) {
  class FunctionModule : public RenderModule {
   public:
    FunctionModule(ModuleDesc own, std::function<void(ModuleContext&)> function)
        : RenderModule(std::move(own)), function_(std::move(function)) {}
    void setup(ModuleContext& context) override { function_(context); }

   private:
    std::function<void(ModuleContext&)> function_;
  };
  return std::make_shared<FunctionModule>(std::move(desc), std::move(setup));
}

Capture::Capture(const Key<TextureHandle>& key)
    : RenderModule(
          {.type = "Capture " + std::string(key.text), .reads = {{key, Read::Version::Final}}}),
      key_(key) {}

std::shared_ptr<Capture> Capture::of(const Key<TextureHandle>& key, View& view) {
  auto capture = std::make_shared<Capture>(key);
  pipelineOf(view).append(capture);
  return capture;
}

void Capture::setup(ModuleContext& context) {
  context.graph.addPass("Capture", [&](PassBuilder& pass) {
    const TextureHandle texture = context.blackboard.expect(key_);
    pass.copyFrom(texture);
    pass.sideEffect();
    pass.setExecute([this, texture](PassContext& gpu) {
      pixels_ = gpu.read(gpu.getTexture(texture), texture.range.firstMip, texture.range.firstLayer);
    });
  });
}

}  // namespace weft::test
