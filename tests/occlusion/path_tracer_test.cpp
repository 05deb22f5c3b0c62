// The reference itself, against values that are known in closed form.
#include "support/path_tracer.hpp"

#include <cmath>
#include <numbers>
#include <weft/scene/shapes.hpp>

#include "support/rendering.hpp"

namespace weft::test {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
const TraceOptions onePixel{.size = {1, 1}, .samples = 8192};

/// A wall through the origin that faces +Z.
Scene wallOf(const Material& material) {
  Scene scene;
  addShape(scene, shapes::quad(vec2(20)), material);
  return scene;
}

/// What leaves the origin along +Z.
vec3 radianceOf(const Scene& scene, const TraceOptions& options = onePixel) {
  return tracePaths(scene, Camera::lookAt({0, 0, 0.1}, {0, 0, 0}), options).at(0, 0);
}

TEST(PathTracer, LightsFollowTheCosineAndInverseSquareLaws) {
  Scene scene = wallOf(lambertian({1, 0.5F, 0}));
  addSun(scene, {std::numbers::sqrt3, 0, -1}, pi);
  EXPECT_TRUE(near(radianceOf(scene), {0.5F, 0.25F, 0}, 1e-4F));
  const NodeId lamp = scene.addNode({.transform = Transform{.translation = {0, 0, 2}},
                                     .light = Light{.type = LightType::Spot, .intensity = 4 * pi}});
  EXPECT_TRUE(near(radianceOf(scene), {1.5F, 0.75F, 0}, 1e-3F));
  scene.setTransform(lamp, Transform{.translation = {3, 0, 2}});
  EXPECT_TRUE(near(radianceOf(scene), {0.5F, 0.25F, 0}, 1e-4F));
}

TEST(PathTracer, EachBounceInAGlowingRoomAddsATermOfTheGeometricSeries) {
  Material wall = lambertian(vec3(0.5F));
  wall.emissive = vec3(1);
  Scene scene;
  addShape(scene, shapes::box(vec3(2)), wall);
  TraceOptions options = onePixel;
  for (const std::uint32_t bounces : {0U, 1U, 4U}) {
    options.bounces = bounces;
    EXPECT_NEAR(radianceOf(scene, options).r, 2 - std::pow(0.5, bounces), 2e-3);
  }
}

TEST(PathTracer, GgxHasItsPeakAndItsAlbedo) {
  Scene scene = wallOf({.metallic = 1, .roughness = 0.5F});
  addSun(scene, {0, 0, -1}, 1);
  EXPECT_NEAR(radianceOf(scene).r, 1 / (4 * pi * 0.25 * 0.25), 1e-3);
  // Head on, the roughest lobe reflects 1 - ln 2 of uniform light.
  scene = wallOf({.metallic = 1, .roughness = 1});
  scene.environment = Environment::uniform(vec3(1));
  EXPECT_NEAR(radianceOf(scene).r, 1 - std::numbers::ln2, 3e-3);
}

TEST(PathTracer, AnEdgeHidesHalfOfAWideSun) {
  Scene scene = wallOf(lambertian());
  addShape(scene, shapes::quad(vec2(2)), lambertian(vec3(0)), Transform{.translation = {1, 0, 1}});
  addSun(scene, {0, 0, -1}, pi);
  TraceOptions options = onePixel;
  options.sunAngularRadius = 0.05F;
  EXPECT_NEAR(radianceOf(scene, options).r, 0.5, 5e-3);
}

TEST(PathTracer, ABrightTexelConvergesInFewSamples) {
  // It lies just beside +Z, which is at u = 0.75 on the horizon.
  const Size size{256, 128};
  const float solidAngle = (2 * pi / 256) * (pi / 128);
  Scene scene = wallOf(lambertian());
  scene.environment =
      Environment::fromImage(imageOf(size, Format::RGBA32Float, [&](auto x, auto y) {
        return vec4(x == 192 && y == 64 ? 2 * pi / solidAngle : 0.25F);
      }));
  EXPECT_NEAR(radianceOf(scene, {.size = {1, 1}, .samples = 256}).r, 2.25, 0.03);
}

TEST(PathTracer, ASphereOccludesItsFormFactorWithinTheRadius) {
  Scene scene = wallOf(lambertian());
  addShape(scene, shapes::sphere(1), lambertian(), Transform{.translation = {0, 0, 2}});
  const Camera camera = Camera::lookAt({0, 0, 0.1}, {0, 0, 0});
  EXPECT_NEAR(traceOcclusion(scene, camera, 10, onePixel).at(0, 0).r, 0.75, 5e-3);
  EXPECT_EQ(traceOcclusion(scene, camera, 0.9F, onePixel).at(0, 0).r, 1);
}

TEST(PathTracer, SeesWhatTheRendererSeesUnderBothProjections) {
  Scene scene;
  addShape(scene, shapes::quad(), unlit({1, 0.5F, 0, 1}), Transform{.translation = {0.4, 0.3, 1}});
  for (const Projection projection : {Projection::Perspective, Projection::Orthographic}) {
    View view = plainView(frontCamera(1, projection), {24, 16});
    const Image traced = tracePaths(scene, view.camera, {.size = view.size, .samples = 1});
    EXPECT_LT(rootMeanSquareError(still(scene, view), traced), 1e-3);
  }
}

}  // namespace
}  // namespace weft::test
