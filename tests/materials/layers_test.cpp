#include <glm/exponential.hpp>
#include <glm/ext/quaternion_trigonometric.hpp>
#include <glm/geometric.hpp>
#include <numbers>
#include <weft/scene/shapes.hpp>

#include "support/opaque_paths.hpp"

namespace weft::test {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr vec4 black{0, 0, 0, 1};

class Layers : public OnBothPaths {
 protected:
  void setWall(const Material& material) {
    if (wall_) scene.removeNode(wall_);
    wall_ = addShape(scene, shapes::quad(vec2(40)), material);
  }

 private:
  NodeId wall_;
};
WEFT_ON_BOTH_PATHS(Layers);

/// Each layer by itself, and white throughout.
std::vector<Material> whiteLayers() {
  return {
      {.name = "clearcoat", .clearcoat = {.factor = 1, .roughness = 0.5F}},
      {.name = "sheen", .sheen = {.color = vec3(1), .roughness = 0.7F}},
      {.name = "anisotropy", .metallic = 1, .anisotropy = {.strength = 0.6F}},
      {.name = "iridescence", .metallic = 1, .iridescence = {.factor = 1}},
      {.name = "specular-glossiness", .roughness = 0.6F, .ior = 0, .specularColor = vec3(0.5F)}};
}

TEST_P(Layers, EachVanishesInAWhiteFurnace) {
  scene.environment = Environment::uniform(vec3(1));
  std::vector<Material> materials = whiteLayers();
  materials.push_back(
      {.name = "volume", .transmission = {.factor = 0.8F, .thickness = 1, .dispersion = 2}});
  materials.push_back({.name = "subsurface", .subsurface = {.factor = 1, .radius = vec3(0.2F)}});
  for (const Material& material : materials) {
    const NodeId ball = addShape(scene, shapes::sphere(0.9F, 24), material);
    EXPECT_TRUE(matches(render(), vec4(1), 0.01F)) << material.name;
    scene.removeNode(ball);
  }
}

TEST_P(Layers, EachConservesDirectLight) {
  constexpr int count = 512;
  for (int index = 0; index < count; ++index) {
    const double z = 1 - (index + 0.5) / count;
    const double turn = 2.39996323 * index;
    addSun(scene, {std::sqrt(1 - z * z) * dvec2(std::cos(turn), std::sin(turn)), -z},
           2 * pi / count);
  }
  for (const Material& material : whiteLayers()) {
    setWall(material);
    EXPECT_TRUE(matches(render(frontCamera(4, Projection::Perspective), {4, 4}), vec4(1), 0.05F))
        << material.name;
  }
}

TEST_P(Layers, ClearcoatReflectsFourPercentAndDimsWhatIsUnderIt) {
  scene.environment = Environment::uniform({1, 0, 0});
  setWall({.baseColor = black, .emissive = {0, 1, 0}, .specular = 0, .clearcoat = {.factor = 1}});
  EXPECT_TRUE(matches(render(), {0.04F, 0.96F, 0, 1}, 3e-3F));
}

TEST_P(Layers, AnisotropyStretchesTheHighlightAlongItsDirection) {
  addSun(scene, {0, 0, -1}, 0.02F);
  const auto alongOverAcross = [&](float rotation) {
    setWall(
        {.metallic = 1, .roughness = 0.2F, .anisotropy = {.strength = 0.5F, .rotation = rotation}});
    const Image image = render(frontCamera(1, Projection::Perspective), {33, 33});
    return image.at(26, 16).r / image.at(16, 6).r;
  };
  // The distribution alone, at the halfway vector of a point 10 pixels from the centre.
  const double half = 0.5 * std::atan(20.0 / 33 / 5);
  const auto lobe = [&](double alpha) {
    return std::pow(std::pow(std::sin(half) / alpha, 2) + std::pow(std::cos(half), 2), -2);
  };
  const double expected = lobe(0.04 + 0.96 * 0.25) / lobe(0.04);
  EXPECT_NEAR(alongOverAcross(0) / expected, 1, 0.02);
  EXPECT_NEAR(alongOverAcross(pi / 2) * expected, 1, 0.02);
}

TEST_P(Layers, AQuarterWaveFilmCancelsGreenAndAHalfWaveOneDoesNot) {
  scene.environment = Environment::uniform(vec3(1));
  // An index of 1.5 on one of 2.25, which by itself reflects 0.148.
  const auto green = [&](float waves) {
    setWall({.baseColor = black,
             .roughness = 0,
             .ior = 2.25F,
             .iridescence = {.factor = 1, .ior = 1.5F, .thickness = vec2(waves * 545 / 1.5F)}});
    return render().at(16, 16).g;
  };
  EXPECT_NEAR(green(0.25F), 0, 0.015);
  EXPECT_NEAR(green(0.5F), 0.148, 0.015);
}

class Glass : public Layers {
 protected:
  /// Red rises with x and green is constant, one metre behind the glass.
  void SetUp() override {
    Geometry ramp = shapes::quad(vec2(2));
    for (const vec3 position : ramp.positions)
      ramp.colors.emplace_back(position.x * 0.5F + 0.5F, 1, position.x * 0.5F + 0.5F, 1);
    behind = addShape(scene, ramp, unlit(vec4(1)), Transform{{0, 0, -1}});
  }
  NodeId behind;
};
WEFT_ON_BOTH_PATHS(Glass);

TEST_P(Glass, AbsorbsByBeersLawOverItsScaledThickness) {
  const Transmission tinted{.factor = 1,
                            .thickness = 0.25F,
                            .attenuationColor = {1, 0.5F, 1},
                            .attenuationDistance = 0.25F};
  addShape(scene, shapes::quad(), {.roughness = 0, .transmission = tinted},
           Transform{.scale = dvec3(2)});
  const auto expected = [](auto x, auto y) {
    const double ramp = planePoint(x, y).x * 0.5 + 0.5;
    return vec4(dvec3(ramp, 0.25, ramp) * 0.96, 1);
  };
  EXPECT_TRUE(matches(render(), expected, 4e-3F));
}

TEST_P(Glass, RefractsBySnellsLawAndBendsBlueMost) {
  constexpr double tilt = 0.6;
  addShape(scene, shapes::quad(),
           {.roughness = 0,
            .specular = 0,
            .transmission = {.factor = 1, .thickness = 1, .dispersion = 8}},
           Transform{.rotation = glm::angleAxis(tilt, dvec3(0, 1, 0))});
  const auto seen = [](double ior) {
    return 0.5 - 0.5 * std::sin(tilt - std::asin(std::sin(tilt) / ior));
  };
  EXPECT_TRUE(
      near(render(frontCamera(), {33, 33}).at(16, 16), vec4(seen(1.4), 1, seen(1.6), 1), 3e-3F));
}

TEST_P(Glass, RoughnessBlursAnEdgeEvenly) {
  scene.removeNode(behind);
  addShape(scene, shapes::quad(vec2(4)), unlit(vec4(1)), Transform{{2, 0, -1}});
  float sharper = 1.01F;
  for (const float roughness : {0.0F, 0.4F, 0.8F}) {
    setWall({.roughness = roughness, .specular = 0, .transmission = {.factor = 1}});
    const Image image = render(frontCamera(), {64, 64});
    EXPECT_NEAR(image.at(32, 32).r + image.at(31, 32).r, 1, 0.01);
    EXPECT_LT(image.at(32, 32).r, sharper - 0.005F);
    sharper = image.at(32, 32).r;
  }
}

TEST_P(Glass, StaysClearOverNothingAndShowsTheEnvironmentWithoutTheGrab) {
  setWall({.roughness = 0, .transmission = {.factor = 1}});
  scene.environment = Environment::uniform({0, 0, 2});
  View view = viewOf();
  pipelineOf(view).remove("SceneColorGrab");
  EXPECT_TRUE(matches(still(scene, view), {0, 0, 2, 1}, 0.01F));

  scene.removeNode(behind);
  view = viewOf();
  view.settings.set("background", "transparent");
  EXPECT_TRUE(matches(still(scene, view), {0, 0, 0.08F, 0.04F}, 5e-3F));
}

TEST_P(Glass, KeepsItsTintOverNothing) {
  setWall({.baseColor = {1, 0.25, 0.25, 1},
           .roughness = 0,
           .specular = 0,
           .transmission = {.factor = 1}});
  scene.environment = Environment::uniform(vec3(1));
  scene.removeNode(behind);
  View view = viewOf();
  view.settings.set("background", "transparent");
  EXPECT_TRUE(matches(still(scene, view), {0.75, 0, 0, 0.75}, 0.01F));
}

TEST_P(Glass, IsInTheTracedDepthAlone) {
  setWall({.transmission = {.factor = 1}});
  View view = viewOf();
  const auto pyramid = Capture::of(FrameResources::hiZ, view);
  const auto opaque = Capture::of(FrameResources::linearDepth, view);
  const auto depthAt = [](float distance) { return vec4((100 - distance) / 99.9F, 0, 0, 1); };
  still(scene, view);
  EXPECT_TRUE(matches(pyramid->image(), depthAt(5), 1e-5F));
  EXPECT_TRUE(matches(opaque->image(), {6, 0, 0, 1}, 1e-3F));
  pipelineOf(view).remove("TransmissionDepthForSSR");
  still(scene, view);
  EXPECT_TRUE(matches(pyramid->image(), depthAt(6), 1e-5F));
}

TEST_P(Layers, SubsurfaceLightFallsOffAtEachColoursRadius) {
  // The left half faces the sun, and the right half's normals face away from it.
  const vec3 radius(0.12F, 0.06F, 0.03F);
  Material wax = lambertian(vec3(0.5F));
  wax.subsurface = {1, radius};
  Geometry turned = shapes::quad(vec2(4));
  turned.normals.assign(turned.normals.size(), vec3(1, 0, 0));
  addShape(scene, shapes::quad(vec2(4)), wax, Transform{{-2, 0, 0}});
  addShape(scene, turned, wax, Transform{{2, 0, 0}});
  addSun(scene, {0, 0, -1}, 2 * pi);
  const auto expected = [&](std::uint32_t x, std::uint32_t y) {
    const auto across = static_cast<float>(planePoint(x, y).x);
    const vec3 crossing = 0.5F * glm::exp(-std::abs(across) / radius);
    return vec4(across < 0 ? 1.0F - crossing : crossing, 1);
  };
  View view = viewOf();
  EXPECT_TRUE(matches(still(scene, view), expected, 0.02F));
  pipelineOf(view).remove("SubsurfaceDiffusion");
  EXPECT_TRUE(matches(
      still(scene, view), [](auto x, auto) { return vec4(vec3(x < 16 ? 1 : 0), 1); }, 2e-3F));
}

}  // namespace
}  // namespace weft::test
