#include <gtest/gtest.h>

#include <numbers>

#include "support/pixels.hpp"
#include "support/properties.hpp"
#include "viewer/camera_rig.hpp"

namespace weft::viewer {
namespace {

using test::near;

const Bounds cube{dvec3(-1), dvec3(1)};

CameraRig frontRig(Projection projection = Projection::Perspective) {
  return {Camera::lookAt({0, 0, 5}, dvec3(0), {.projection = projection, .zFar = 20}), cube};
}

/// In picture heights from the middle, with +Y down.
vec3 onScreen(const CameraRig& rig, const dvec3& point) {
  const Camera& camera = rig.camera();
  const dvec4 clip = camera.lens.matrix(1) * glm::inverse(camera.transform) * dvec4(point, 1);
  return {clip.x / clip.w / 2, -clip.y / clip.w / 2, 0};
}

/// Returns the frames that it took.
int comeToRest(CameraRig& rig) {
  int frames = 0;
  for (Camera before; before != rig.camera(); ++frames) {
    before = rig.camera();
    rig.advance(1.0 / 60);
  }
  return frames;
}

TEST(CameraRig, TurnsTheSceneWithThePointer) {
  CameraRig rig = frontRig();
  rig.orbit({0.5, 0});
  EXPECT_TRUE(near(rig.camera().position(), vec3(-5, 0, 0), 1e-5F));
  rig.orbit({0, 0.25});
  EXPECT_TRUE(near(rig.camera().position(), vec3(-5, 5, 0) / std::numbers::sqrt2_v<float>, 1e-5F));
  EXPECT_TRUE(near(rig.pivot(), vec3(0), 1e-5F));
}

TEST(CameraRig, LooksAndFliesFromWhereItIs) {
  CameraRig rig = frontRig();
  rig.look({1, 0});
  EXPECT_TRUE(near(rig.camera().position(), vec3(0, 0, 5), 1e-5F));
  rig.fly({0, 0, -1}, 2);
  EXPECT_TRUE(near(rig.camera().position(), vec3(5, 0, 5), 1e-5F));
}

TEST(CameraRig, PansZoomsAndFramesUnderBothProjections) {
  for (const Projection projection : {Projection::Perspective, Projection::Orthographic}) {
    CameraRig rig = frontRig(projection);
    rig.pan({0.2, -0.1});
    EXPECT_TRUE(near(onScreen(rig, dvec3(0)), vec3(0.2, -0.1, 0), 1e-5F));

    rig.zoom(std::numbers::ln2 / 0.15);
    EXPECT_LT(comeToRest(rig), 60);
    EXPECT_TRUE(near(onScreen(rig, dvec3(0)), vec3(0.4, -0.2, 0), 1e-5F));

    rig.centerOn({1, 1, 1});
    comeToRest(rig);
    EXPECT_TRUE(near(rig.pivot(), vec3(1), 1e-5F));

    // The sphere around the box touches the picture's top.
    rig.frame(cube, 2);
    comeToRest(rig);
    const double tilt = projection == Projection::Perspective ? rig.camera().lens.yFov / 2 : 0;
    const dvec3 contact = cube.radius() * dvec3(0, std::cos(tilt), std::sin(tilt));
    EXPECT_TRUE(near(onScreen(rig, contact), vec3(0, -0.5, 0), 1e-5F));
  }
}

TEST(CameraRig, LeavesAPoleThatItStartsAt) {
  CameraRig rig(Camera::lookAt({0, 5, 0}, dvec3(0)), cube);
  rig.orbit({0, -0.5});
  EXPECT_TRUE(near(rig.camera().position(), vec3(0, 0, 5), 1e-5F));
}

TEST(CameraRig, StaysLevelAndUsableWhateverTheUserDoes) {
  EXPECT_TRUE(test::holdsFor(100, [] {
    CameraRig rig = frontRig(test::oneIn(2) ? Projection::Orthographic : Projection::Perspective);
    const auto amount = [] { return (test::pick(201) - 100.0) / 25; };
    for (int step = 0; step < 30; ++step) {
      const dvec2 drag(amount(), amount());
      const std::uint32_t action = test::pick(5);
      if (action == 0) rig.orbit(drag);
      if (action == 1) rig.look(drag);
      if (action == 2) rig.pan(drag);
      if (action == 3) rig.zoom(100 * drag.x);
      if (action == 4) rig.fly({drag, amount()}, 0.1);
      rig.advance(0.1);
      const dmat3 axes = rig.camera().orientation();
      RC_ASSERT(std::abs(axes[0].y) < 1e-6 && axes[1].y > 0);
      RC_ASSERT(rig.camera().lens.matrix(1)[1].y > 0);
    }
    rig.frame(cube, 1);
    comeToRest(rig);
    RC_ASSERT(glm::length(rig.pivot()) < 1e-3);
  }));
}

}  // namespace
}  // namespace weft::viewer
