// Whole pictures against the path tracer.
#include <cmath>
#include <iostream>
#include <numbers>
#include <random>
#include <weft/draw/scene_renderer.hpp>
#include <weft/pipeline/anti_aliasing.hpp>

#include "stage.hpp"
#include "support/path_tracer.hpp"

namespace weft::test {
namespace {

constexpr float whiteLux = std::numbers::pi_v<float>;

void addFloor(Scene& scene) {
  addShape(scene, shapes::box({12, 0.2F, 12}), lambertian(),
           Transform{.translation = {0, -0.1, 0}});
}

class SoftSun : public testing::Test {
 protected:
  static constexpr float angularRadius = 0.08F;

  SoftSun() {
    addFloor(scene);
    addShape(scene, shapes::sphere(0.6F, 32), lambertian(),
             Transform{.translation = {1, 0.6, 0.5}});
    addShape(scene, shapes::box({0.6F, 2, 0.6F}), lambertian(),
             Transform{.translation = {0, 1, -1}});
    view.settings.set(shadowSizeSetting, 2048);
  }

  [[nodiscard]] Image traced(bool antialiased) const {
    return tracePaths(scene, view.camera,
                      {.size = view.size,
                       .bounces = 0,
                       .sunAngularRadius = angularRadius,
                       .antialiased = antialiased});
  }

  Scene scene;
  NodeId node = addLight(
      scene,
      {.type = LightType::Directional, .intensity = whiteLux, .angularRadius = angularRadius},
      {0, 0, 0}, {-1, -1, 0.5});
  View view = shadowedView(Camera::lookAt({0, 4, 4.5}, {-0.3, 0.3, 0}), {96, 96});
};

// Real-time frames take few taps, which neighbouring pixels share.
TEST_F(SoftSun, ConvergesUnderTaa) {
  const Image truth = traced(true);
  view.settings.set(antiAliasingSetting, AntiAliasing::Taa);
  for (int frame = 0; frame < 32; ++frame) renderer().render(scene, view);
  const double error = rootMeanSquareError(view.output().read(), truth);
  std::cout << "RMS error under TAA: " << error << '\n';
  EXPECT_LT(error, 0.015);
}

TEST_F(SoftSun, LowersTheError) {
  const Image truth = traced(false);
  const double soft = rootMeanSquareError(still(scene, view), truth);
  Node pointLike = scene.node(node);
  pointLike.light =
      Light{.type = LightType::Directional, .intensity = whiteLux, .angularRadius = 0};
  scene.setNode(node, pointLike);
  const double hard = rootMeanSquareError(still(scene, view), truth);
  view.settings.set(shadowsEnabledSetting, false);
  const double none = rootMeanSquareError(still(scene, view), truth);
  std::cout << "RMS error: none " << none << ", hard " << hard << ", soft " << soft << '\n';
  EXPECT_LT(hard, none / 3);
  EXPECT_LT(soft, hard / 2);
}

/// Boxes strewn over a floor, under one light of a random type, from a random camera.
class RandomScene {
 public:
  explicit RandomScene(std::uint32_t seed) : random_(seed) {
    addFloor(scene);
    for (int box = 0; box < 6; ++box) {
      addShape(scene, shapes::box(between({0.3, 0.3, 0.3}, {1.5, 2, 1.5})), lambertian(),
               Camera::lookAt(between({-3, 0, -3}, {3, 1.5, 3}), between(dvec3(-9), dvec3(9)))
                   .transform);
    }
    const std::array lights{
        Light{.type = LightType::Directional, .intensity = whiteLux, .angularRadius = 0},
        Light{.intensity = 30, .range = 20}, Light{.type = LightType::Spot, .intensity = 30}};
    const dvec3 position = between({-4, 3, -4}, {4, 5, 4});
    addLight(scene, lights.at(seed % 3), position, -position);
    camera = Camera::lookAt(
        between({-6, 3, -6}, {6, 6, 6}), between({-1, 0, -1}, {1, 0, 1}),
        {.projection = seed % 4 == 0 ? Projection::Orthographic : Projection::Perspective,
         .halfHeight = 2,
         .zFar = 50,
         .shift = dvec2(between(dvec3(-0.5), dvec3(0.5)))});
  }

  Scene scene;
  Camera camera;

 private:
  dvec3 between(const dvec3& low, const dvec3& high) {
    const auto unit = [&] { return std::ldexp(static_cast<double>(random_()), -32); };
    return low + (high - low) * dvec3{unit(), unit(), unit()};
  }

  std::mt19937 random_;
};

TEST(AgainstPathTracer, RandomScenesDifferOnlyAlongEdges) {
  for (std::uint32_t seed = 0; seed < 24; ++seed) {
    const RandomScene random(seed);
    View view = shadowedView(random.camera, {61, 45});
    view.settings.set(shadowSizeSetting, 2048);
    const Image truth =
        tracePaths(random.scene, view.camera, {.size = view.size, .samples = 1, .bounces = 0});
    const Image image = still(random.scene, view);
    int wrong = 0;
    for (std::uint32_t y = 0; y < view.size.height; ++y) {
      for (std::uint32_t x = 0; x < view.size.width; ++x) {
        wrong += std::abs(image.at(x, y).r - truth.at(x, y).r) > 0.2F ? 1 : 0;
      }
    }
    EXPECT_LT(wrong, 61 * 45 / 50) << seed;
  }
}

TEST(ShadowMaps, ServeAPassWithAnotherCamera) {
  const RandomScene random(3);
  View view = shadowedView(Camera::lookAt({0, 20, 1}, {0, 0, 0}));
  view.settings.set(shadowSizeSetting, 2048);
  static constexpr Key<TextureHandle> picture{"otherPicture"};
  const auto drawOther = [&](ModuleContext& context) {
    context.graph.addPass("Other", [&](PassBuilder& pass) {
      context.readLighting(pass);
      context.blackboard.set(picture, pass.attach(pass.createTexture({})));
      std::ignore = pass.attach(pass.createTexture({.format = Format::Depth32Float}));
      pass.setExecute([&](PassContext& gpu) {
        SceneRenderer renderer(context.draw, gpu);
        renderer.renderScene(renderer.cull(random.camera));
      });
    });
  };
  pipelineOf(view).append(
      moduleOf({.type = "Other", .reads = lightingReads(), .writes = {picture}}, drawOther));
  const auto capture = Capture::of(picture, view);
  still(random.scene, view);
  const Image truth =
      tracePaths(random.scene, random.camera, {.size = view.size, .samples = 1, .bounces = 0});
  EXPECT_LT(rootMeanSquareError(capture->image(), truth), 0.03);
}

TEST(ShadowMask, WorksOnASinglePixel) {
  Scene scene;
  addQuad(scene, vec2(8), {0, 0, 0});
  const NodeId caster = addQuad(scene, vec2(1), {0, 0, 6});
  addSun(scene, {0, 0, -1}, whiteLux);
  View view = shadowedView(frontCamera(), {1, 1});
  EXPECT_EQ(still(scene, view).at(0, 0).r, 0);
  scene.setTransform(caster, Transform{.translation = {0.6, 0, 6}});
  EXPECT_NEAR(still(scene, view).at(0, 0).r, 1, 0.01);
}

}  // namespace
}  // namespace weft::test
