#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <glm/trigonometric.hpp>
#include <random>
#include <weft/scene/deformation.hpp>
#include <weft/scene/framing.hpp>

#include "support/errors.hpp"

namespace weft {
namespace {

using enum Interpolation;
using testing::ElementsAre;

struct Animation : testing::Test {
  /// Adds a clip for the node, which rests at x = 10 with a weight of 1.
  void addClip(Track NodeAnimation::* property, Track track) {
    NodeAnimation animated{.node = node, .rest = {.translation = {10, 0, 0}}, .restWeights = {1}};
    animated.*property = std::move(track);
    scene.animations.push_back({.nodes = {animated}});
  }
  const dmat4& pose(const std::vector<ClipState>& states) {
    poseScene(scene, states);
    return scene.worldTransform(node);
  }
  double xAt(double time, bool loops = true) { return pose({{.time = time, .loops = loops}})[3].x; }
  static double degreesAboutZ(const dmat4& m) { return glm::degrees(std::atan2(m[0].y, m[0].x)); }

  Scene scene;
  NodeId node = scene.addNode({});
};

TEST_F(Animation, StepsAtTheKeysDecimalTime) {
  addClip(&NodeAnimation::translation, {Step, {0, 0.1F, 0.7F}, {1, 0, 0, 2, 0, 0, 3, 0, 0}});
  EXPECT_EQ(xAt(0.099), 1);
  EXPECT_EQ(xAt(0.1), 2);
  EXPECT_EQ(xAt(0.7), 3);
}

TEST_F(Animation, LoopsOrHoldsItsEnds) {
  addClip(&NodeAnimation::translation, {Linear, {1, 3}, {2, 0, 0, 6, 0, 0}});
  EXPECT_EQ(scene.animations[0].duration(), 3);
  EXPECT_EQ(xAt(0.5), 2);
  EXPECT_EQ(xAt(1.5), 3);
  EXPECT_EQ(xAt(3), 6);
  EXPECT_EQ(xAt(7.5), 3);
  EXPECT_EQ(xAt(-0.5), 5);
  EXPECT_EQ(xAt(7.5, false), 6);
  EXPECT_EQ(xAt(-0.5, false), 2);
}

TEST_F(Animation, SplinesScaleTheirTangentsByTheInterval) {
  addClip(&NodeAnimation::translation,
          {CubicSpline, {0, 2}, {99, 0, 0, 1, 0, 0, 4, 0, 0, 8, 0, 0, 3, 0, 0, 99, 0, 0}});
  // Hermite's weights at a quarter are 54, 9, 10 and -3 sixty-fourths.
  EXPECT_DOUBLE_EQ(xAt(0.5), (54 * 1 + 9 * 2 * 4 + 10 * 3 - 3 * 2 * 8) / 64.0);
  EXPECT_EQ(xAt(2), 3);
}

TEST_F(Animation, RotatesEvenlyAlongTheShorterArc) {
  addClip(&NodeAnimation::rotation, {Linear, {0, 1}, {0, 0, 0, 1, 0, 0, -0.7F, -0.7F}});
  EXPECT_NEAR(degreesAboutZ(pose({{.time = 0.25}})), 22.5, 1e-9);
  EXPECT_NEAR(degreesAboutZ(pose({{.time = 1, .weight = 1.0 / 3}})), 30, 1e-9);
  EXPECT_EQ(xAt(0), 10);
}

TEST_F(Animation, NormalisesASplinesRotation) {
  std::vector<float> keys(24);
  keys[7] = keys[18] = 1;  // No turn, then half a turn about Z.
  addClip(&NodeAnimation::rotation, {CubicSpline, {0, 1}, keys});
  EXPECT_NEAR(pose({{.time = 0.5}})[0].y, 1, 1e-9);
}

TEST_F(Animation, BlendsClipsWithTheRestPose) {
  addClip(&NodeAnimation::translation, {Linear, {0}, {2, 0, 0}});
  addClip(&NodeAnimation::translation, {Linear, {0}, {6, 0, 0}});
  addClip(&NodeAnimation::scale, {Linear, {0}, {3, 3, 3}});
  EXPECT_DOUBLE_EQ(pose({{.clip = 0, .weight = 0.25}, {.clip = 1, .weight = 0.25}})[3].x, 7);
  EXPECT_DOUBLE_EQ(pose({{.clip = 0, .weight = 3}, {.clip = 1, .weight = 1}})[3].x, 3);
  EXPECT_EQ(pose({{.clip = 0}, {.clip = 2}}) * dvec4(1, 0, 0, 1), dvec4(5, 0, 0, 1));
  EXPECT_EQ(pose({}) * dvec4(1, 0, 0, 1), dvec4(11, 0, 0, 1));
}

TEST_F(Animation, MorphsWithoutMovingTheNode) {
  addClip(&NodeAnimation::weights, {Linear, {0, 1}, {0, 2}});
  EXPECT_EQ(pose({{.time = 0.25, .weight = 0.5}}), dmat4(1));
  EXPECT_THAT(scene.node(node).morphWeights, ElementsAre(0.75F));
}

TEST_F(Animation, RefusesBadStatesAndPassesOverRemovedNodes) {
  addClip(&NodeAnimation::translation, {Linear, {0, 1}, {1, 2, 3}});
  for (const ClipState& state : {ClipState{}, {.clip = 1}, {.time = std::nan("")}}) {
    EXPECT_TRUE(test::fails(ErrorCode::InvalidArgument, [&] { poseScene(scene, state); }));
  }
  scene.removeNode(node);
  const NodeId successor = scene.addNode({});
  poseScene(scene, ClipState{});
  EXPECT_EQ(scene.worldTransform(successor), dmat4(1));
}

/// The first vertex follows joint 0, the second both joints, and the third neither.
Geometry bendable() {
  return {.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
          .influences = {{0, 1}, {1, 0}, {0, 1}, {1, 3}, {0, 0}, {9, 0}},
          .morphTargets = {{.positions = {{0, 0, 0}, {2, 0, 0}, {0, 0, 0}}}}};
}

/// How far from the picture's centre the furthest point lands, where 1 is its edge.
double reachInPicture(const Scene& scene, const std::vector<dvec3>& points) {
  const Camera camera = framingCamera(scene, 1);
  double reach = 0;
  for (const dvec3& point : points) {
    const dvec4 clip = camera.lens.matrix(1) * glm::inverse(camera.transform) * dvec4(point, 1);
    reach = std::max({reach, std::abs(clip.x / clip.w), std::abs(clip.y / clip.w)});
  }
  return reach;
}

TEST(Deformation, MorphsAndThenSkinsFarFromTheOrigin) {
  Scene scene;
  const dvec3 far(1e7, 0, 0);
  const NodeId root = scene.addNode({.transform = Transform{.translation = far}});
  const NodeId tip = scene.addNode({.parent = root, .transform = Transform{.scale = dvec3(3)}});
  const NodeId node = scene.addNode({.parent = root,
                                     .transform = Transform{.translation = {0, 1, 0}},
                                     .mesh = scene.addMesh(bendable(), {}),
                                     .skin = std::make_shared<Skin>(Skin{{root, tip}}),
                                     .morphWeights = {0.5F}});
  const Deformation deformation = Deformation::of(scene, node);
  EXPECT_EQ(dvec3(deformation.toWorld[3]), far);
  EXPECT_THAT(deformation.apply(bendable()), ElementsAre(vec3(0), vec3(5, 0, 0), vec3(0, 2, 0)));
  EXPECT_EQ(scene.bounds().max, far + dvec3(5, 2, 0));
  EXPECT_NEAR(reachInPicture(scene, {far, far + dvec3(5, 0, 0), far + dvec3(0, 2, 0)}), 0.92, 1e-3);

  Geometry foreign = bendable();
  foreign.influences.back().weight = 1;
  EXPECT_TRUE(test::fails(ErrorCode::InvalidArgument, [&] { return deformation.apply(foreign); }));
  scene.removeNode(tip);
  EXPECT_TRUE(test::fails(ErrorCode::InvalidArgument, [&] { Deformation::of(scene, node); }));
}

TEST(Deformation, MorphedInstancesAreFramedWhole) {
  Scene scene;
  const Geometry diagonal{.topology = Topology::Lines,
                          .positions = {{0, 0, 0}, {0, 0, 0}},
                          .morphTargets = {{.positions = {{-1, 1, 1}, {1, -1, -1}}}}};
  scene.addNode({.mesh = scene.addMesh(diagonal, {}), .instances = {mat4(1)}, .morphWeights = {2}});
  EXPECT_EQ(scene.bounds().max, dvec3(2));
  EXPECT_LE(reachInPicture(scene, {{-2, 2, 2}, {2, -2, -2}}), 0.921);
}

/// Enough nodes for several threads. Each turns between two random keys, and has a child.
struct Crowd : testing::Test {
  void SetUp() override {
    std::mt19937 random(3);
    std::normal_distribution<float> normal;
    AnimationClip& clip = scene.animations.emplace_back();
    for (int index = 0; index < 3000; ++index) {
      NodeAnimation& animated = clip.nodes.emplace_back(NodeAnimation{scene.addNode({})});
      animated.rotation = {Linear, {0, 1}, std::vector<float>(8)};
      std::ranges::generate(animated.rotation.values, [&] { return normal(random); });
      children.push_back(
          scene.addNode({.parent = animated.node, .transform = Transform{{1, 2, 3}}}));
    }
  }

  Scene scene;
  std::vector<NodeId> children;
};

TEST_F(Crowd, TurnsAsTheTrigonometricSlerpDoes) {
  for (const double time : {0.0, 0.3, 0.85}) {
    poseScene(scene, {.time = time});
    for (std::size_t index = 0; index < children.size(); ++index) {
      const std::vector<float>& keys = scene.animations[0].nodes[index].rotation.values;
      const glm::dquat turn =
          glm::slerp(glm::normalize(glm::dquat(keys[3], keys[0], keys[1], keys[2])),
                     glm::normalize(glm::dquat(keys[7], keys[4], keys[5], keys[6])), time);
      ASSERT_LT(
          glm::distance(dvec3(scene.worldTransform(children[index])[3]), turn * dvec3(1, 2, 3)),
          1e-9);
    }
  }
}

TEST_F(Crowd, ABrokenTrackLeavesEveryChildWithItsParent) {
  poseScene(scene, {.time = 0.1});
  static_cast<void>(scene.nodeTable());
  scene.animations[0].nodes[1700].rotation.values.pop_back();
  EXPECT_THROW(poseScene(scene, {.time = 0.6}), Error);
  for (const NodeId child : children) {
    const Node& own = scene.node(child);
    ASSERT_EQ(scene.worldTransform(child), scene.node(own.parent).transform * own.transform);
  }
}

}  // namespace
}  // namespace weft
