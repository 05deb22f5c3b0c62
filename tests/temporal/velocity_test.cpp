#include <array>
#include <glm/matrix.hpp>
#include <weft/modules/depth_prepass.hpp>

#include "temporal_view.hpp"

namespace weft::test {
namespace {

constexpr Size size{24, 16};

/// A pixel's centre in NDC.
dvec2 centerOf(std::uint32_t x, std::uint32_t y) {
  return {(x + 0.5) / size.width * 2 - 1, 1 - (y + 0.5) / size.height * 2};
}

/// Half the picture's extent, in metres at a distance.
dvec2 reachOf(const Lens& lens, double distance) {
  const bool flat = lens.projection == Projection::Orthographic;
  return dvec2(size.aspect(), 1) * (flat ? lens.halfHeight : distance * std::tan(lens.yFov / 2));
}

/// For a point, or with a w of 0 a direction.
dvec2 project(const Camera& camera, const dvec4& point) {
  const dvec4 inView = glm::inverse(camera.transform) * point;
  return dvec2(inView) / reachOf(camera.lens, -inView.z);
}

dvec4 unproject(const Camera& camera, const dvec2& ndc, double distance, double w = 1) {
  return camera.transform * dvec4(ndc * reachOf(camera.lens, distance), -distance, w);
}

/// A camera, and the pose of a plane that fills its picture.
struct Instant {
  Camera camera;
  dmat4 plane{1};
};

auto planeVelocity(const Instant& before, const Instant& now) {
  return [=](std::uint32_t x, std::uint32_t y) {
    const dvec2 ndc = centerOf(x, y);
    const dvec4 first = glm::inverse(now.plane) * unproject(now.camera, ndc, 1);
    const dvec4 second = glm::inverse(now.plane) * unproject(now.camera, ndc, 2);
    const dvec4 hit = first + (second - first) * (first.z / (first.z - second.z));
    return vec4(ndc - project(before.camera, before.plane * hit), 0, 0);
  };
}

struct Probe {
  View view;
  std::shared_ptr<Capture> capture = Capture::of(FrameResources::motionVector, view);

  /// Whatever the format, as x, y, 0, 0.
  [[nodiscard]] Image velocity() const {
    const Image stored = capture->image();
    return imageOf(size, Format::RGBA32Float,
                   [&](auto x, auto y) { return vec4(vec2(stored.at(x, y)), 0, 0); });
  }
  Image next(const Scene& scene) {
    renderer().render(scene, view);
    return velocity();
  }
};

class Velocity : public testing::TestWithParam<std::tuple<Projection, OpaquePath>> {
 protected:
  [[nodiscard]] static Probe probe() {
    View view = temporalView(frontCamera(1, std::get<0>(GetParam())), size);
    view.settings.set(antiAliasingSetting, AntiAliasing::None);
    view.settings.set(opaquePathSetting, std::get<1>(GetParam()));
    return {view};
  }

  Scene scene;
  NodeId plane = addShape(scene, shapes::quad({20, 20}), unlit(vec4(1)));
};

TEST_P(Velocity, FollowsTheCameraAndIsZeroAtRest) {
  Probe seen = probe();
  const Camera first = seen.view.camera;
  EXPECT_TRUE(matches(seen.next(scene), vec4(0), 1e-6F));
  seen.view.camera = Camera::lookAt({0.5, 0.3, 4.6}, {0.1, 0.2, 0}, first.lens);
  EXPECT_TRUE(matches(seen.next(scene), planeVelocity({first}, {seen.view.camera}), 5e-4F));
  EXPECT_TRUE(matches(seen.next(scene), vec4(0), 1e-6F));
}

TEST_P(Velocity, FollowsNodesAndInstancesUntilTheyStop) {
  Probe seen = probe();
  const Camera camera = seen.view.camera;
  seen.next(scene);
  const dmat4 pose =
      Transform{{0.2, -0.1, 0.3}, glm::normalize(glm::dquat(1, 0.05, 0.1, 0.05)), {1.1, 0.9, 1}};
  scene.setTransform(plane, pose);
  EXPECT_TRUE(matches(seen.next(scene), planeVelocity({camera}, {camera, pose}), 5e-4F));
  EXPECT_TRUE(matches(seen.next(scene), vec4(0), 1e-6F));

  const mat4 hidden(at(0, 0, -20));
  scene.setInstances(plane, {hidden, mat4(1)});
  seen.next(scene);
  const dmat4 instance = turnedAboutZ(0.1, {0, 0.2, 0});
  scene.setInstances(plane, {hidden, mat4(instance)});
  EXPECT_TRUE(
      matches(seen.next(scene), planeVelocity({camera, pose}, {camera, pose * instance}), 5e-4F));
  EXPECT_TRUE(matches(seen.next(scene), vec4(0), 1e-6F));
}

TEST_P(Velocity, LeavesOutTheJitterAndTheScale) {
  Probe seen = probe();
  seen.view.settings.set(antiAliasingSetting, AntiAliasing::Taa);
  seen.view.size = {2 * size.width, 2 * size.height};
  seen.view.settings.set(resolutionScaleSetting, 0.5);
  for (int frame = 0; frame < 3; ++frame) EXPECT_TRUE(matches(seen.next(scene), vec4(0), 1e-6F));
  // Up and to the right is positive.
  scene.setTransform(plane, at(0.15, 0.2));
  EXPECT_TRUE(matches(seen.next(scene), vec4(0.1, 0.2, 0, 0), 5e-4F));
}

TEST_P(Velocity, IsEachViewsOwn) {
  Probe left = probe();
  Probe right = probe();
  const Camera first = left.view.camera;
  const std::array views{&left.view, &right.view};
  renderer().render({scene}, views).check();
  right.view.camera.transform = at(0.2, 0, 5);
  const dmat4 pose = at(0, 0.1);
  scene.setTransform(plane, pose);
  renderer().render({scene}, views).check();
  EXPECT_TRUE(matches(left.velocity(), planeVelocity({first}, {first, pose}), 5e-4F));
  EXPECT_TRUE(matches(right.velocity(), planeVelocity({first}, {right.view.camera, pose}), 5e-4F));

  // Views that are rendered one after the other share the instant too.
  scene.setTransform(plane, dmat4(1));
  for (Probe* seen : {&left, &right})
    EXPECT_TRUE(matches(seen->next(scene), vec4(0, -0.1, 0, 0), 5e-4F));
}

INSTANTIATE_TEST_SUITE_P(
    , Velocity,
    testing::Combine(testing::Values(Projection::Perspective, Projection::Orthographic),
                     testing::Values(OpaquePath::Visibility, OpaquePath::Forward)));

TEST(SkyVelocity, FollowsTheCamerasTurningAlone) {
  const Scene empty;
  const Camera first = frontCamera(2, Projection::Perspective);
  Probe seen{plainView(first, size)};
  seen.next(empty);
  seen.view.camera = Camera::lookAt({30, 20, 5}, {30.1, 20.05, 4}, first.lens);
  const auto expected = [&](std::uint32_t x, std::uint32_t y) {
    const dvec2 ndc = centerOf(x, y);
    return vec4(ndc - project(first, unproject(seen.view.camera, ndc, 1, 0)), 0, 0);
  };
  EXPECT_TRUE(matches(seen.next(empty), expected, 5e-4F));
  seen.view.camera.transform[3].x += 100;
  EXPECT_TRUE(matches(seen.next(empty), vec4(0), 1e-6F));
}

}  // namespace
}  // namespace weft::test
