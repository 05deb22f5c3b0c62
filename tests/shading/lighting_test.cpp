#include <glm/ext/quaternion_trigonometric.hpp>
#include <glm/geometric.hpp>
#include <numbers>
#include <random>
#include <weft/scene/shapes.hpp>

#include "support/opaque_paths.hpp"

namespace weft::test {
namespace {

constexpr float pi = std::numbers::pi_v<float>;

class Lighting : public OnBothPaths {
 protected:
  void addWall(const Material& material = lambertian()) {
    addShape(scene, shapes::quad(vec2(4)), material);
  }
  void addLamp(const Light& light, const dvec3& position) {
    scene.addNode({.transform = Transform{position}, .light = light});
  }
};
WEFT_ON_BOTH_PATHS(Lighting);

Image panoramaOf(Size size, const std::function<vec3(vec3)>& radiance) {
  return imageOf(size, Format::RGBA32Float, [&](std::uint32_t x, std::uint32_t y) {
    const float turn =
        ((static_cast<float>(x) + 0.5F) / static_cast<float>(size.width) - 0.5F) * 2 * pi;
    const float down = (static_cast<float>(y) + 0.5F) / static_cast<float>(size.height) * pi;
    return vec4(radiance({std::cos(turn) * std::sin(down), std::cos(down),
                          std::sin(turn) * std::sin(down)}),
                1);
  });
}

TEST_P(Lighting, SunOnALambertianPlaneFollowsTheCosine) {
  addWall(lambertian({1, 0.5F, 0.25F}));
  for (const double angle : {0.0, 0.5, 1.2, 2.0}) {
    const NodeId sun = addSun(scene, {std::sin(angle), 0, -std::cos(angle)}, pi);
    const auto cosine = static_cast<float>(std::max(std::cos(angle), 0.0));
    EXPECT_TRUE(matches(render(), vec4(vec3(1, 0.5F, 0.25F) * cosine, 1), 1e-3F)) << angle;
    scene.removeNode(sun);
  }
}

TEST_P(Lighting, PointLightFallsWithTheSquareOfDistanceAndFadesAtItsRange) {
  addWall();
  for (const float range : {0.0F, 1.2F}) {
    const dvec3 position(0.25, -0.125, 0.75);
    const NodeId lamp = scene.addNode(
        {.transform = Transform{position}, .light = Light{.intensity = 2, .range = range}});
    const auto expected = [&](std::uint32_t x, std::uint32_t y) {
      const double distance = glm::distance(position, planePoint(x, y));
      const double window = range > 0 ? std::max(1 - std::pow(distance / range, 4), 0.0) : 1;
      return vec4(vec3(2 / pi * window * position.z / std::pow(distance, 3)), 1);
    };
    EXPECT_TRUE(matches(render(), expected, 2e-3F));
    EXPECT_TRUE(matches(render(frontCamera(1, Projection::Perspective)), expected, 2e-3F));
    scene.removeNode(lamp);
  }
}

TEST_P(Lighting, SpotLightFadesBetweenItsCones) {
  addWall();
  addLamp({.type = LightType::Spot,
           .intensity = pi,
           .range = 50,
           .innerConeAngle = 0.3F,
           .outerConeAngle = 0.6F},
          {0, 0, 1});
  const auto expected = [](std::uint32_t x, std::uint32_t y) {
    const double cosine = 1 / glm::distance(dvec3(0, 0, 1), planePoint(x, y));
    const double cone =
        std::clamp((cosine - std::cos(0.6)) / (std::cos(0.3) - std::cos(0.6)), 0.0, 1.0);
    return vec4(vec3(cone * cone * std::pow(cosine, 3)), 1);
  };
  EXPECT_TRUE(matches(render(), expected, 2e-3F));
}

TEST_P(Lighting, WhiteSurfacesVanishInAWhiteFurnace) {
  for (std::uint32_t index = 0; index < 15; ++index) {
    const uvec2 cell(index % 5, index / 5);
    addShape(
        scene, shapes::sphere(0.19F, 24),
        {.metallic = static_cast<float>(cell.y) / 2, .roughness = static_cast<float>(cell.x) / 4},
        Transform{{cell.x * 0.4 - 0.8, cell.y * 0.4 - 0.4, 0}});
  }
  scene.environment = Environment::uniform(vec3(1));
  EXPECT_TRUE(matches(render(frontCamera(), {64, 64}), vec4(1), 2e-3F));
  scene.environment = Environment::fromImage(panoramaOf({16, 8}, [](vec3) { return vec3(1); }));
  EXPECT_TRUE(matches(render(frontCamera(), {64, 64}), vec4(1), 6e-3F));
}

// Suns from all over the sphere make a furnace out of direct light, which tests the lobe itself.
TEST_P(Lighting, DirectLightConservesEnergy) {
  constexpr int count = 1024;
  for (int index = 0; index < count; ++index) {
    const double z = 1 - (2 * index + 1.0) / count;
    const double radius = std::sqrt(1 - z * z);
    addSun(scene, {radius * std::cos(2.39996323 * index), radius * std::sin(2.39996323 * index), z},
           4 * pi / count);
  }
  const MeshId wall = scene.addMesh(shapes::quad(vec2(40)), {});
  scene.addNode({.mesh = wall});
  for (const float metallic : {0.0F, 1.0F}) {
    for (const float roughness : {0.45F, 0.7F, 1.0F}) {
      scene.setMaterial(scene.mesh(wall).primitives[0].material,
                        {.metallic = metallic, .roughness = roughness});
      EXPECT_TRUE(matches(render(frontCamera(12, Projection::Perspective), {8, 8}), vec4(1), 0.03F))
          << metallic << ' ' << roughness;
    }
  }
}

TEST_P(Lighting, HighlightHasTheShapeOfGgx) {
  addWall({.baseColor = vec4(1), .metallic = 1, .roughness = 0.3F});
  addSun(scene, {0, 0, -1}, 0.05F);
  const auto expected = [](std::uint32_t x, std::uint32_t y) {
    const double alpha2 = std::pow(0.3, 4);
    const dvec3 toEye = glm::normalize(dvec3(0, 0, 5) - planePoint(x, y));
    const double cosHalf = glm::normalize(toEye + dvec3(0, 0, 1)).z;
    const double distribution = alpha2 / (pi * std::pow(cosHalf * cosHalf * (alpha2 - 1) + 1, 2));
    const double masking = 2 / (1 + std::sqrt(1 + alpha2 * (1 / (toEye.z * toEye.z) - 1)));
    return vec4(vec3(0.05 * distribution * masking / (4 * toEye.z)), 1);
  };
  // Multiple scattering adds about one percent to the peak of 0.49.
  EXPECT_TRUE(matches(render(frontCamera(1, Projection::Perspective)), expected, 0.012F));
}

TEST_P(Lighting, EnvironmentImageHasTheStatedOrientation) {
  scene.environment = Environment::fromImage(
      panoramaOf({128, 64}, [](vec3 direction) { return 1.0F + direction; }));
  const Camera camera = Camera::lookAt({3, 2, -1}, {0, 0, 0}, {.yFov = 0.01});
  const vec3 backward = glm::normalize(vec3(3, 2, -1));
  EXPECT_TRUE(near(vec3(render(camera).at(16, 16)), 1.0F - backward, 0.01F));

  const NodeId mirror = addShape(scene, shapes::sphere(), {.metallic = 1, .roughness = 0});
  EXPECT_TRUE(near(vec3(render(camera, {33, 33}).at(16, 16)), 1.0F + backward, 0.02F));
  scene.removeNode(mirror);
  // The cosine lobe keeps two thirds of a linear term.
  addShape(scene, shapes::sphere(), lambertian());
  EXPECT_TRUE(near(vec3(render(camera, {33, 33}).at(16, 16)), 1.0F + backward * (2.0F / 3), 0.02F));
}

TEST_P(Lighting, ASunBeyondHalfFloatKeepsItsEnergy) {
  constexpr Size size{512, 256};
  Image image = panoramaOf(size, [](vec3) { return vec3(0); });
  image.set(384, 85, vec4(222208));
  scene.environment = Environment::fromImage(image);
  const float down = 85.5F / 256 * pi;
  const float lux = 222208 * (2 * pi / 512) * (pi / 256) * std::sin(down);
  addWall();
  const float expected = lux * std::sin(down) / pi;
  EXPECT_TRUE(matches(render(), vec4(vec3(expected), 1), 0.04F * expected));
}

TEST_P(Lighting, DaylightAndStarlightKeepTheirPrecision) {
  addWall();
  for (const int stops : {20, -24}) {
    const NodeId sun = addSun(scene, {0, 0, -1}, std::ldexp(pi * 0.7F, stops));
    View view = viewOf();
    view.settings.set(exposureEvSetting, -stops);
    EXPECT_TRUE(matches(still(scene, view), vec4(vec3(0.7F), 1), 2e-3F)) << stops;
    scene.removeNode(sun);
  }
}

// In software a thread shades many pixels, and an old driver counts all their loops together.
TEST_P(Lighting, EachOfThousandsOfLightsReachesEveryPixel) {
  addShape(scene, shapes::quad(vec2(400)), lambertian());
  View view = viewOf(frontCamera(0.01), {130, 4});
  view.settings.set("shadows.enabled", "true");
  view.settings.set("shadows.lamps", "16");
  addShape(scene, shapes::box(), {}, Transform{{50, 0, 1}});
  int count = 0;
  double candela = 0;
  for (const int total : {32, 1500}) {
    // Sixteen stand out, and so cast shadows.
    for (; count < total; ++count) {
      const float intensity = count < 16 ? 1000 : 10;
      scene.addNode({.transform = Transform{{0, 0, 100}},
                     .light = Light{.type = LightType::Point, .intensity = intensity}});
      candela += intensity;
    }
    const auto radiance = static_cast<float>(candela / (100.0 * 100 * std::numbers::pi));
    EXPECT_TRUE(matches(still(scene, view), vec4(vec3(radiance), 1), 3e-3F)) << total;
  }
}

TEST_P(Lighting, ClusteredLightEqualsALoopOverAllLights) {
  std::mt19937 random(7);
  const auto between = [&](float low, float high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  addShape(scene, shapes::box({20, 0.1F, 20}), {});
  addShape(scene, shapes::sphere(1.5F, 16),
           {.baseColor = {1, 1, 1, 0.5F}, .alphaMode = AlphaMode::Blend});
  const auto addLamp = [&](int index) {
    const dvec3 position{between(-10, 10), between(0.3F, 2), between(-10, 10)};
    scene.addNode(
        {.transform = Camera::lookAt(position, {between(-10, 10), -5, between(-10, 10)}).transform,
         .light = Light{.type = index % 3 == 0 ? LightType::Spot : LightType::Point,
                        .color = {between(0, 1), between(0, 1), between(0, 1)},
                        .intensity = 0.2F,
                        .range = index % 400 == 0 ? 0 : between(0.5F, 4),
                        .outerConeAngle = between(0.1F, 1.5F)}});
  };
  const auto compare = [&](Projection projection) {
    const Lens lens{.projection = projection,
                    .yFov = 1.2,
                    .halfHeight = 6,
                    .zNear = 0.1,
                    .zFar = 50,
                    .shift = {0.2, -0.1}};
    View view = viewOf(Camera::lookAt({1, 2.5, 6}, {0, 0, 0}, lens), {150, 77});
    const Image clustered = still(scene, view);
    pipelineOf(view).remove("ClusterLights");
    EXPECT_TRUE(matches(clustered, still(scene, view), 1e-3F));
    EXPECT_GT(rootMeanSquareError(clustered, Image(view.size, view.format)), 0.005);
  };
  // At first every tile's list holds its lights, then some do, and at last none.
  int count = 0;
  for (const int total : {60, 250, 1300}) {
    while (count < total) addLamp(count++);
    compare(Projection::Perspective);
    compare(Projection::Orthographic);
  }
}

}  // namespace
}  // namespace weft::test
