// Environment images, and the suns in them.
#include <cmath>
#include <iostream>
#include <numbers>
#include <weft/io/image_file.hpp>

#include "shadows/stage.hpp"
#include "support/assets.hpp"
#include "support/path_tracer.hpp"

namespace weft::test {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr Size panoramaSize{512, 256};

vec3 directionAt(std::uint32_t x, std::uint32_t y) {
  const vec2 uv = (vec2(x, y) + 0.5F) / vec2(panoramaSize.width, panoramaSize.height);
  const float turn = 2 * pi * (uv.x - 0.5F);
  const float polar = pi * uv.y;
  return {std::sin(polar) * std::cos(turn), std::cos(polar), std::sin(polar) * std::sin(turn)};
}

/// A grey sky with a warm disc in it.
Environment withDisc(const vec3& center, float radius, float lux) {
  return Environment::fromImage(imageOf(panoramaSize, Format::RGBA32Float, [&](auto x, auto y) {
    const bool inside = glm::distance(directionAt(x, y), glm::normalize(center)) < radius;
    return vec4(0.2F + vec3(1, 0.8F, 0.6F) * (inside ? lux / (pi * radius * radius) : 0), 1);
  }));
}

/// What a white surface with that normal reflects.
vec3 irradianceOverPi(const Image& image, const vec3& normal) {
  dvec3 sum(0);
  for (std::uint32_t y = 0; y < panoramaSize.height; ++y) {
    for (std::uint32_t x = 0; x < panoramaSize.width; ++x) {
      const vec3 direction = directionAt(x, y);
      sum += vec3(image.at(x, y)) * std::max(glm::dot(direction, normal), 0.0F) *
             std::hypot(direction.x, direction.z);
    }
  }
  return vec3(sum) * (2 * pi / static_cast<float>(panoramaSize.area()));
}

std::optional<EnvironmentSun> sunOf(const Environment& environment) {
  Scene scene;
  scene.environment = environment;
  std::optional<EnvironmentSun> sun;
  View view = plainView(frontCamera(), {1, 1});
  const auto key = FrameResources::environmentSun;
  pipelineOf(view).append(
      moduleOf({.type = "Meter", .reads = {{.resource = key, .optional = true}}},
               [&](ModuleContext& frame) { sun = frame.blackboard.get(key); }));
  still(scene, view);
  return sun;
}

TEST(EnvironmentSun, IsTakenOutOfTheLightWithNoneLostAndStaysInTheBackdrop) {
  // The second lies on the image's seam, and the third on its pole.
  for (const vec3& center : {vec3(0.3F, 0.5F, 0.8F), vec3(-1, 0.4F, 0), vec3(0, 1, 0)}) {
    const vec3 toSun = glm::normalize(center);
    Scene scene;
    scene.environment = withDisc(center, 0.03F, 3);
    scene.environment.radiance = vec3(2);
    const EnvironmentSun sun = sunOf(scene.environment).value_or(EnvironmentSun{});
    EXPECT_TRUE(near(-sun.direction, toSun, 0.004F));
    EXPECT_NEAR(sun.angularRadius, 0.03, 0.007);

    View backdrop = plainView(Camera::lookAt(dvec3(0), toSun, {.yFov = 0.01}), {1, 1});
    EXPECT_NEAR(still(scene, backdrop).at(0, 0).r, 2 * 3 / (pi * 0.03 * 0.03), 20);

    addShape(scene, shapes::sphere(1), lambertian());
    for (const vec3& normal : {toSun, -toSun, glm::normalize(toSun + vec3(0, 0, 1))}) {
      const Lens lens{.projection = Projection::Orthographic, .zFar = 9};
      View view = plainView(Camera::lookAt(normal * 3.0F, dvec3(0), lens), {1, 1});
      const vec3 expected = 2.0F * irradianceOverPi(*scene.environment.image, normal);
      EXPECT_TRUE(near(vec3(still(scene, view).at(0, 0)) / expected, vec3(1), 0.01F));
    }
  }
}

TEST(EnvironmentSun, IsNotFoundInLightThatIsBroadOrFaint) {
  EXPECT_FALSE(sunOf(Environment::studio()));
  EXPECT_FALSE(sunOf(withDisc({0, 1, 1}, 0.15F, 3)));
  EXPECT_FALSE(sunOf(withDisc({0, 1, 1}, 0.03F, 0.1F)));
  EXPECT_FALSE(sunOf(Environment::fromImage(Image({1, 1}, Format::RGBA8Unorm))));
}

TEST(EnvironmentSun, IsFoundInAPhotographedSunriseAndNotInAStudio) {
  WEFT_REQUIRE_ASSETS();
  const auto sunIn = [](std::string_view name) { return sunOf(loadEnvironment(assetPath(name))); };
  const auto sun = sunIn("environments/spruit_sunrise_1k.hdr").value_or(EnvironmentSun{});
  EXPECT_NEAR(-sun.direction.y, 0.15, 0.1);
  EXPECT_GT(sun.illuminance.r, sun.illuminance.b);
  EXPECT_FALSE(sunIn("environments/studio_small_09_1k.exr"));
}

TEST(EnvironmentImage, KeepsValuesOfAnySizeAndDropsThoseThatAreNotLight) {
  for (const vec3& value : {vec3(3e5F, 1e3F, 7), vec3(1, 1e-3F, 4e-5F), vec3(1e-7F)}) {
    Scene scene;
    scene.environment = Environment::uniform(vec3(1));
    scene.environment.image = std::make_shared<const Image>(imageOf(
        {4101, 3}, Format::RGBA32Float,
        [&](auto x, auto /*y*/) { return x == 0 ? vec4(NAN, INFINITY, -1, 1) : vec4(value, 1); }));
    addShape(scene, shapes::quad(), lambertian());
    View view = plainView();
    view.format = Format::RGBA32Float;
    const Image image = still(scene, view);
    EXPECT_TRUE(near(vec3(image.at(0, 0)) / value, vec3(1), 0.005F));
    EXPECT_TRUE(near(vec3(image.at(16, 16)) / value, vec3(1), 0.02F));
  }
}

TEST(AgainstPathTracer, AnEnvironmentsSunCastsShadowsThatLowerTheError) {
  Scene scene;
  scene.environment = withDisc({1, 1, -0.5F}, 0.03F, 3);
  addShape(scene, shapes::box({20, 0.2F, 20}), lambertian(),
           Transform{.translation = {0, -0.1, 0}});
  addShape(scene, shapes::sphere(0.6F, 32), lambertian(), Transform{.translation = {1, 0.6, 0.5}});
  addShape(scene, shapes::box({0.6F, 2, 0.6F}), lambertian(), Transform{.translation = {0, 1, -1}});
  View view = shadowedView(Camera::lookAt({0, 4, 4.5}, {-0.3, 0.3, 0}), {64, 64});
  view.settings.set(shadowSizeSetting, 2048);
  const Image truth =
      tracePaths(scene, view.camera, {.size = view.size, .samples = 256, .bounces = 0});
  const double with = rootMeanSquareError(still(scene, view), truth);
  view.settings.set(shadowsEnabledSetting, false);
  const double without = rootMeanSquareError(still(scene, view), truth);
  std::cout << "RMS error: without shadows " << without << ", with " << with << '\n';
  EXPECT_LT(with, without / 2);
}

}  // namespace
}  // namespace weft::test
