#include <rapidcheck.h>

#include <cmath>
#include <weft/scene/scene.hpp>
#include <weft/scene/shapes.hpp>

#include "support/errors.hpp"

namespace weft {
namespace {

template <class Action>
testing::AssertionResult refuses(const Action& action, const std::string& mention) {
  return test::fails(ErrorCode::InvalidArgument, action, {mention});
}

dmat4 moved(double x) {
  return Transform{.translation = {x, 0, 0}};
}

std::vector<std::uint32_t> changesSince(const Scene& scene, std::uint64_t revision) {
  const auto changes = scene.nodeTable().log.since(revision).value_or(std::span<std::uint32_t>());
  return {changes.begin(), changes.end()};
}

TEST(Scene, BoundsFollowParentsAndInstances) {
  Scene scene;
  const double half = std::sqrt(0.5);
  const NodeId root = scene.addNode(
      {.transform = Transform{
           .translation = {1e9, 0, 0}, .rotation = {half, 0, 0, half}, .scale = {2, 1, 1}}});
  scene.addNode({.parent = root,
                 .mesh = scene.addMesh(shapes::box(), {}),
                 .instances = {mat4(1), mat4(moved(3))}});
  EXPECT_LT(glm::distance(scene.bounds().min, dvec3(1e9 - 0.5, -1, -0.5)), 1e-6);
  EXPECT_LT(glm::distance(scene.bounds().max, dvec3(1e9 + 0.5, 7, 0.5)), 1e-6);
}

TEST(Scene, LogsWhatChangedAndReusesIndices) {
  Scene scene;
  const NodeId root = scene.addNode({});
  const NodeId child = scene.addNode({.parent = root, .light = Light{}});
  const NodeId other = scene.addNode({.name = "other"});
  const Node* address = &scene.node(other);
  std::uint64_t seen = scene.nodeTable().log.revision();
  scene.setTransform(root, moved(1));
  EXPECT_THAT(changesSince(scene, seen), testing::UnorderedElementsAre(root.index, child.index));
  seen = scene.nodeTable().log.revision();
  scene.setInstances(root, {mat4(1)});
  EXPECT_THAT(changesSince(scene, seen), testing::ElementsAre(root.index));

  EXPECT_TRUE(scene.hasLights());
  scene.removeNode(child);
  EXPECT_FALSE(scene.hasLights());
  const NodeId heir = scene.addNode({});
  EXPECT_EQ(heir.index, child.index);
  EXPECT_EQ(scene.node(heir).id, heir.index + 1);
  EXPECT_EQ(scene.worldTransform(heir), dmat4(1));
  EXPECT_TRUE(refuses([&] { scene.removeNode(child); }, "removed"));
  for (int i = 0; i < 1000; ++i) scene.addNode({});
  EXPECT_EQ(&scene.node(scene.findNode("other")), address);
}

/// Each node's world x, summed the slow way; -1 for a free index.
std::vector<double> expectedPlaces(const Scene& scene, std::size_t size) {
  std::vector<double> places(size, -1);
  for (const NodeId id : scene.nodes()) {
    places[id.index] = 0;
    for (NodeId at = id; at; at = scene.node(at).parent) {
      places[id.index] += scene.node(at).transform[3].x;
    }
  }
  return places;
}

void editAtRandom(Scene& scene) {
  const auto pick = [&] { return scene.nodeAt(*rc::gen::inRange(0U, 12U)); };
  const NodeId id = pick();
  const Node node{.parent = pick(), .transform = moved(*rc::gen::inRange(0, 9))};
  const int action = *rc::gen::resize(100, rc::gen::inRange(0, 8));
  NodeId above = node.parent;
  while (above && above != id) above = scene.node(above).parent;
  if (!id || action < 3) {
    std::ignore = scene.worldTransform(scene.addNode(node));
  } else if (action == 3) {
    scene.removeNode(id);
  } else if (action == 4) {
    scene.setTransform(id, node.transform);
  } else if (above) {
    RC_ASSERT(static_cast<bool>(refuses([&] { scene.setNode(id, node); }, "descendants")));
  } else {
    scene.setNode(id, node);
  }
}

TEST(Scene, ACacheThatFollowsTheLogMatchesTheScene) {
  EXPECT_TRUE(rc::check([] {
    Scene scene;
    std::vector<double> cache;
    for (int frame = 0; frame < 20; ++frame) {
      const std::uint64_t seen = scene.nodeTable().log.revision();
      for (int edit = 0; edit < 3; ++edit) editAtRandom(scene);
      cache.resize(scene.nodeTable().size);
      for (const std::uint32_t index : changesSince(scene, seen)) {
        const NodeId id = scene.nodeAt(index);
        cache[index] = id ? scene.worldTransform(id)[3].x : -1;
      }
      RC_ASSERT(cache == expectedPlaces(scene, cache.size()));
    }
  }));
}

TEST(Scene, HoldsDeepChainsAndWideFamilies) {
  constexpr std::uint32_t count = 100'000;
  Scene scene;
  const NodeId root = scene.addNode({});
  for (std::uint32_t i = 0; i < count; ++i) scene.addNode({.parent = root});
  for (std::uint32_t i = 1; i <= count; ++i) {
    scene.setNode({i}, {.parent = {i - 1}, .transform = moved(1)});
  }
  EXPECT_EQ(scene.worldTransform({count})[3].x, count);
  for (std::uint32_t i = count; i > 0; --i) scene.setTransform({i}, moved(2));
  EXPECT_EQ(scene.worldTransform({count})[3].x, 2 * count);
  scene.removeNode({1});
  for (std::uint32_t i = 0; i < count; ++i) scene.addNode({.parent = root});
  for (std::uint32_t i = 1; i <= count; ++i) scene.removeNode(scene.nodeAt(i));
  EXPECT_THAT(scene.nodes(), testing::ElementsAre(root));
}

TEST(Scene, RefusesBadValuesAndStaysUnchanged) {
  Scene scene;
  EXPECT_TRUE(refuses([&] { scene.addImage(Image()); }, "empty"));
  EXPECT_TRUE(refuses([&] { scene.addImage(ImageSource()); }, "null"));
  EXPECT_TRUE(refuses([&] { scene.addMaterial({.name = "tin", .roughness = NAN}); }, "tin"));
  EXPECT_TRUE(refuses([&] { scene.addMaterial({.normalMap = {.uvSet = 2}}); }, "uvSet"));
  EXPECT_TRUE(refuses([&] { scene.addMaterial({.normalMap = {.image = {0}}}); }, "image ID"));
  EXPECT_TRUE(refuses([&] { scene.addMesh({.primitives = {Primitive{}}}); }, "geometry"));
  for (const Geometry& bad :
       {Geometry{.positions = {vec3(0)}}, Geometry{.positions = {vec3(0)}, .indices = {0, 0, 1}},
        Geometry{.positions = {vec3(NAN)}, .indices = {0, 0, 0}}, Geometry{.normals = {vec3(1)}}}) {
    EXPECT_TRUE(refuses([&] { scene.addMesh(bad, {}); }, "geometry"));
  }
  EXPECT_TRUE(refuses([&] { scene.addNode({.parent = {0}}); }, "parent"));
  EXPECT_TRUE(refuses([&] { scene.addNode({.transform = moved(INFINITY)}); }, "finite"));
  EXPECT_TRUE(refuses([&] { scene.addNode({.mesh = {0}}); }, "mesh ID"));
  EXPECT_TRUE(refuses([&] { scene.addNode({.light = Light{.intensity = -1}}); }, "intensity"));
  EXPECT_TRUE(refuses([&] { scene.addNode({.lens = Lens{.zNear = 0}}); }, "zNear"));
  for (const auto table :
       {scene.imageTable(), scene.materialTable(), scene.meshTable(), scene.nodeTable()}) {
    EXPECT_EQ(table.size, 0);
  }
}

TEST(Scene, IdentityMovesWithTheContents) {
  Scene first;
  Scene second;
  const std::uint64_t identity = first.identity();
  std::swap(first, second);
  EXPECT_EQ(second.identity(), identity);
  EXPECT_NE(first.identity(), identity);
}

}  // namespace
}  // namespace weft
