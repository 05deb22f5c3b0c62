#include <cstring>
#include <glm/ext/quaternion_trigonometric.hpp>
#include <glm/matrix.hpp>
#include <set>
#include <weft/modules/aov.hpp>
#include <weft/scene/calibration.hpp>
#include <weft/scene/instance_ids.hpp>
#include <weft/scene/shapes.hpp>

#include "support/errors.hpp"
#include "support/opaque_paths.hpp"

namespace weft::test {
namespace {

constexpr std::array projections{Projection::Perspective, Projection::Orthographic};

std::shared_ptr<AovCapture> capture(View& view, std::vector<Aov> wanted) {
  auto module = std::make_shared<AovCapture>(std::move(wanted));
  pipelineOf(view).append(module);
  return module;
}

std::set<std::uint32_t> valuesIn(const Image& image) {
  std::vector<std::uint32_t> values(image.size().area());
  std::memcpy(values.data(), image.bytes().data(), image.bytes().size());
  return {values.begin(), values.end()};
}

Transform at(double x, double y, double z) {
  return {.translation = {x, y, z}};
}

class Aovs : public OnBothPaths {
 protected:
  /// Calls `check` after real-time frames with TAA, and after an offline image of several samples.
  template <class Check>
  void inBothModes(View& view, const Check& check) {
    view.settings.set("aa", "taa");
    for (int frame = 0; frame < 3; ++frame) nextFrame(scene, view);
    check();
    still(scene, view, 4);
    check();
  }
};
WEFT_ON_BOTH_PATHS(Aovs);

TEST_P(Aovs, APlaneTwoMetresAwayHasDepthTwoInBothProjections) {
  addShape(scene, shapes::quad(vec2(10)), lambertian(), at(0, 0, 3));
  for (const Projection projection : projections) {
    View view = viewOf(frontCamera(1, projection), {33, 7});
    const auto aovs = capture(view, {Aov::Depth});
    inBothModes(view, [&] { EXPECT_TRUE(matches(aovs->image(Aov::Depth), {2, 0, 0, 1}, 2e-5F)); });
  }
}

TEST_P(Aovs, IdsOfBoxesThatIntersectNeverBlend) {
  const MeshId box = scene.addMesh(shapes::box(), lambertian());
  const glm::dquat turn = glm::angleAxis(0.6, glm::normalize(dvec3(1, 2, 3)));
  scene.addNode({.transform = at(-0.2, 0, 0), .mesh = box, .id = 1});
  scene.addNode({.transform = Transform{{0.2, 0, 0}, turn}, .mesh = box, .id = 200});
  View view = viewOf(frontCamera(1, Projection::Perspective));
  const auto aovs = capture(view, {Aov::Id});
  still(scene, view);
  const Image unjittered = aovs->image(Aov::Id);
  EXPECT_THAT(valuesIn(unjittered), testing::ElementsAre(0, 1, 200));
  view.settings.set("resolution.scale", "0.6");
  inBothModes(view, [&] { EXPECT_EQ(aovs->image(Aov::Id), unjittered); });
}

TEST(Aov, DepthUnprojectsOntoTheSurfaceFarFromTheOrigin) {
  const dvec3 center(1e6, -2e5, 3e6);
  Scene scene;
  addShape(scene, shapes::sphere(1, 256), lambertian(), Transform{center});
  const Size size{41, 30};
  const Lens pinhole = Lens::fromIntrinsics({50, 44}, {24.3, 11.2}, size);
  const Lens parallel{.projection = Projection::Orthographic, .zFar = 9, .shift = {0.2, -0.1}};
  for (const Lens& lens : {pinhole, parallel}) {
    View view = plainView(Camera::lookAt(center + dvec3(2, 1, 3), center, lens), size);
    const auto aovs = capture(view, {Aov::Depth, Aov::Normal});
    still(scene, view, 2);
    const Calibration camera = calibrationOf(view.camera, size);
    const Image depth = aovs->image(Aov::Depth);
    const Image normal = aovs->image(Aov::Normal);
    int hits = 0;
    for (std::uint32_t y = 0; y < size.height; ++y) {
      for (std::uint32_t x = 0; x < size.width; ++x) {
        const double z = depth.at(x, y).x;
        if (z == 0) continue;
        ++hits;
        const dvec2 ray = glm::inverse(camera.intrinsics) * dvec3(x, y, 1);
        const dvec4 inCamera(lens == pinhole ? ray * z : ray, z, 1);
        const dvec3 offset = dvec3(camera.cameraToWorld * inCamera) - center;
        // A shift of half a pixel would be a hundred times this.
        ASSERT_NEAR(glm::length(offset), 1, 6e-4) << x << ", " << y;
        ASSERT_TRUE(near(normal.at(x, y), vec4(offset, 1), 3e-3F));
      }
    }
    EXPECT_GT(hits, 400);
  }
  const dmat3 intrinsics = calibrationOf({.lens = pinhole}, size).intrinsics;
  EXPECT_TRUE(near(vec4(intrinsics[0].x, intrinsics[1].y, dvec2(intrinsics[2])),
                   {50, 44, 24.3F, 11.2F}, 1e-5F));
}

TEST(Aov, GlassCountsAndABlendedSurfaceDoesFromHalfAlpha) {
  Scene scene;
  addShape(scene, shapes::quad(vec2(9)), lambertian({0.25, 0.5, 0.75}));
  Material glass = lambertian();
  glass.transmission.factor = 1;
  Material hole = unlit({1, 0, 0, 0.6});
  hole.alphaMode = AlphaMode::Mask;
  hole.alphaCutoff = 0.7F;
  double x = -3;
  for (const Material& material : {glass, unlit({1, 0, 0, 0.5}), unlit({1, 0, 0, 0.49}), hole}) {
    addShape(scene, shapes::quad(), material, at(x, 0, 1));
    x += 2;
  }
  for (const bool shaded : {false, true}) {
    View view = plainView(frontCamera(), {4, 1});
    const auto aovs = capture(view, {Aov::Id, Aov::Depth, shaded ? Aov::Albedo : Aov::Instance});
    still(scene, view);
    constexpr std::array<float, 4> ids{2, 3, 1, 1};
    EXPECT_TRUE(
        matches(aovs->image(Aov::Id), [&](auto at, auto) { return vec4(ids.at(at), 0, 0, 1); }, 0));
    EXPECT_TRUE(matches(
        aovs->image(Aov::Depth), [](auto at, auto) { return vec4(at < 2 ? 4 : 5, 0, 0, 1); },
        1e-4F));
    if (!shaded) continue;
    EXPECT_EQ(aovs->image(Aov::Albedo).at(1, 0), vec4(1, 0, 0, 1));
    EXPECT_EQ(aovs->image(Aov::Albedo).at(2, 0), vec4(0.25, 0.5, 0.75, 1));
  }
}

TEST(Aov, EachInstanceHasItsOwnNumber) {
  Scene scene;
  const MeshId quad = scene.addMesh(shapes::quad(), lambertian());
  const auto placed = [](double x) { return mat4(at(x, 0, 0).matrix()); };
  scene.addNode({.mesh = quad, .instances = {placed(-5), placed(-3), placed(-1)}});
  scene.addNode({.transform = at(1, 0, 0), .mesh = quad, .id = 20'000'000});
  const NodeId pair = scene.addNode({.mesh = quad, .instances = {placed(3), placed(5)}});
  View view = plainView(frontCamera(), {7, 1});
  view.camera.transform[3].x = 1;
  const auto aovs = capture(view, {Aov::Id, Aov::Instance});
  still(scene, view);
  EXPECT_THAT(valuesIn(aovs->image(Aov::Id)), testing::ElementsAre(0, 1, 3, 20'000'000));
  EXPECT_THAT(valuesIn(aovs->image(Aov::Instance)),
              testing::ElementsAre(0, 1, 3, 20'000'000, 20'000'001, 20'000'002, 20'000'003));
  EXPECT_EQ(InstanceIds(scene).of(pair, 1), 20'000'003);
}

TEST(Aov, VelocityFollowsSurfacesAndTheSky) {
  Scene scene;
  const NodeId quad = addShape(scene, shapes::quad(), unlit({1, 1, 1, 0.9}));
  View view = plainView(frontCamera(1, Projection::Perspective), {15, 15});
  view.settings.set("aa", "taa");
  const auto aovs = capture(view, {Aov::Velocity});
  nextFrame(scene, view);
  EXPECT_TRUE(matches(aovs->image(Aov::Velocity), {0, 0, 0, 1}, 0));
  scene.setTransform(quad, at(0.125, -0.25, 0));
  nextFrame(scene, view);
  EXPECT_TRUE(near(aovs->image(Aov::Velocity).at(7, 7), {0.125, -0.25, 0, 1}, 1e-5F));
  scene.removeNode(quad);
  view.camera = Camera::lookAt({0, 0, 5}, {0.1, 0, 0}, view.camera.lens);
  nextFrame(scene, view);
  EXPECT_TRUE(near(aovs->image(Aov::Velocity).at(7, 7), {-0.1, 0, 0, 1}, 1e-5F));
}

TEST(Aov, OcclusionDarkensACornerAndThePictureIsUntouched) {
  Scene scene;
  scene.environment = Environment::uniform(vec3(1));
  addShape(scene, shapes::quad(vec2(9)), lambertian());
  addShape(scene, shapes::box(), lambertian());
  View view = plainView(frontCamera(2, Projection::Perspective));
  view.settings.set("ao.enabled", "true");
  view.settings.set("ao.radius", "0.6");
  const Image plain = still(scene, view, 4);
  const auto aovs = capture(view, {Aov::Ao, Aov::Normal});
  EXPECT_EQ(still(scene, view, 4), plain);
  EXPECT_GT(aovs->image(Aov::Ao).at(1, 1).x, 0.98);
  EXPECT_LT(aovs->image(Aov::Ao).at(10, 16).x, 0.95);
  EXPECT_TRUE(
      fails(ErrorCode::InvalidArgument, [&] { return aovs->image(Aov::Depth); }, {"depth"}));
  aovs->request({Aov::Ao});
  view.size = {1, 1};
  still(scene, view);
  EXPECT_EQ(aovs->image(Aov::Ao).size(), view.size);
}

}  // namespace
}  // namespace weft::test
