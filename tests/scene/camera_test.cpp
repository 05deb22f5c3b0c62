#include <weft/scene/framing.hpp>
#include <weft/scene/shapes.hpp>

#include "support/errors.hpp"

namespace weft {
namespace {

dvec3 project(const Camera& camera, double aspect, const dvec3& point) {
  const dvec4 clip =
      camera.lens.matrix(aspect) * dvec4((point - camera.position()) * camera.orientation(), 1);
  return dvec3(clip) / clip.w;
}

TEST(Lens, DepthIsReversed) {
  for (const Projection projection : {Projection::Perspective, Projection::Orthographic}) {
    const Camera camera{
        .lens = {.projection = projection, .zNear = 2, .zFar = 10, .shift = {0.25, -0.5}}};
    EXPECT_LT(glm::distance(project(camera, 2, {0, 0, -2}), dvec3(0.25, -0.5, 1)), 1e-12);
    EXPECT_LT(glm::distance(project(camera, 2, {0, 0, -10}), dvec3(0.25, -0.5, 0)), 1e-12);
  }
  EXPECT_DOUBLE_EQ(project({.lens = {.zNear = 2}}, 1, {0, 0, -2e9}).z, 1e-9);
}

TEST(Lens, IntrinsicsGiveOpenCvsPixels) {
  const dvec2 focal(520.9, 610.2);
  const dvec2 principal(325.1, 200.7);
  const Camera camera{.lens = Lens::fromIntrinsics(focal, principal, {640, 480})};
  for (const dvec3 point : {dvec3(0, 0, 1), dvec3(0.4, -0.3, 2), dvec3(-3, 1, 7)}) {
    // OpenCV looks along +Z with +Y down.
    const dvec3 ndc = project(camera, 640.0 / 480, point * dvec3(1, -1, -1));
    const dvec2 pixel = dvec2(1 + ndc.x, 1 - ndc.y) * dvec2(320, 240) - 0.5;
    EXPECT_LT(glm::distance(pixel, focal * dvec2(point) / point.z + principal), 1e-9);
  }
}

TEST(Camera, IgnoresScaleAndRefusesWhatHasNoDirection) {
  EXPECT_EQ(Camera::lookAt({0, 5, 0}, dvec3(0)).orientation()[1], dvec3(0, 0, -1));
  const Camera scaled{.transform = Transform{.scale = {-2, 3, 4}}};
  EXPECT_EQ(scaled.orientation(), dmat3(1));
  constexpr ErrorCode invalid = ErrorCode::InvalidArgument;
  EXPECT_TRUE(test::fails(invalid, [] { Camera::lookAt(dvec3(1), dvec3(1)); }));
  EXPECT_TRUE(test::fails(invalid, [] { return Camera{.transform = dmat4(0)}.orientation(); }));
  EXPECT_TRUE(
      test::fails(invalid, [] { return Lens{.projection = Projection::Orthographic}.matrix(1); }));
}

Scene sceneOf(const Geometry& geometry, const dmat4& transform = dmat4(1)) {
  Scene scene;
  scene.addNode({.transform = transform, .mesh = scene.addMesh(geometry, {})});
  return scene;
}

void expectTightFit(const Geometry& shape, double scale, double aspect) {
  const dmat4 transform = Transform{.translation = dvec3(1e7 * scale), .scale = dvec3(scale)};
  const Camera camera = framingCamera(sceneOf(shape, transform), aspect);
  Bounds seen;
  for (const vec3& at : shape.positions)
    seen.add(project(camera, aspect, transform * dvec4(at, 1)));
  EXPECT_NEAR(std::max(seen.max.x, seen.max.y), 0.92, 1e-3);
  EXPECT_LT(glm::length(dvec2(seen.center())), 5e-3);
  EXPECT_GT(seen.min.z, 0);
  EXPECT_LT(seen.max.z, 1);
}

TEST(Framing, IsTightAndCentredAtAnyScale) {
  for (const Geometry& shape : {shapes::sphere(), shapes::box({1, 1, 9}), shapes::box({5, 0, 5})}) {
    for (const double scale : {1e-6, 1.0, 1e4}) {
      for (const double aspect : {0.3, 1.0, 2.5}) expectTightFit(shape, scale, aspect);
    }
  }
}

TEST(Framing, FacesBoardsAndLooksDownOnFloors) {
  const auto from = [](vec3 size) {
    return framingCamera(sceneOf(shapes::box(size)), 1).orientation()[2];
  };
  EXPECT_EQ(from({8, 3, 1}), dvec3(0, 0, 1));
  EXPECT_EQ(from({0.1, 3, 4}), dvec3(1, 0, 0));
  EXPECT_NEAR(from({4, 0, 4}).y, 0.7, 0.1);
}

TEST(Framing, HoldsEveryInstanceOfALargeScene) {
  Scene scene;
  std::vector<mat4> row(1000, mat4(1));
  row.back()[3].x = 100;
  scene.addNode({.mesh = scene.addMesh(shapes::sphere(), {}), .instances = row});
  EXPECT_NEAR(project(framingCamera(scene, 1), 1, {101, 0, 0}).x, 0.9, 0.021);
}

TEST(Framing, SeesPointsAndNothingAndPrefersTheScenesCamera) {
  EXPECT_NEAR(project(framingCamera(Scene(), 1), 1, dvec3(0)).z, 0.01, 1e-9);
  Scene scene = sceneOf({.topology = Topology::Points, .positions = {vec3(7)}});
  EXPECT_LT(glm::distance(project(defaultCamera(scene, 1), 1, dvec3(7)), dvec3(0, 0, 0.01)), 1e-9);
  scene.addNode({.lens = Lens{.yFov = 1}});
  EXPECT_EQ(defaultCamera(scene, 1), Camera{.lens = {.yFov = 1}});
}

TEST(Framing, ShowsTheFrontOfASheetAndIgnoresWhatIsScaledToNothing) {
  for (const dvec3 front : {dvec3(0, 0, 1), dvec3(0, 0, -1), dvec3(1, 0, 0), dvec3(-1, 0, 0)}) {
    Scene scene = sceneOf(shapes::quad(vec2(2)), Camera::lookAt(front, dvec3(0)).transform);
    const Camera camera = framingCamera(scene, 1);
    EXPECT_LT(glm::distance(camera.orientation()[2], front), 1e-9);
    scene.addNode({.transform = Transform{.translation = dvec3(1e3), .scale = dvec3(0)},
                   .mesh = scene.addMesh(shapes::sphere(), {})});
    EXPECT_EQ(framingCamera(scene, 1), camera);
  }
}

TEST(Framing, LooksIntoARoomFromItsOpenSide) {
  for (const double wall : {-2.0, 2.0}) {
    Scene room = sceneOf(shapes::box({4, 0.1, 4}));
    room.addNode({.transform = Transform{.translation = {wall, 1.5, 0}},
                  .mesh = room.addMesh(shapes::box({0.1, 3, 4}), {})});
    EXPECT_LT(framingCamera(room, 1).orientation()[2].x * wall, 0);
  }
}

}  // namespace
}  // namespace weft
