#include <glm/geometric.hpp>
#include <random>
#include <weft/scene/shapes.hpp>

#include "support/opaque_paths.hpp"

namespace weft::test {
namespace {

constexpr std::uint32_t side = 32;

/// Cards that each cover one pixel, and what every pixel must show of them.
class Board {
 public:
  Board() {
    for (MeshId& mesh : meshes_) mesh = scene.addMesh(shapes::quad(vec2(1.5F / side)), {});
  }

  /// One of a card's possible edits, at random.
  void edit() {
    const std::uint32_t from = random_() % cells_.size();
    const std::uint32_t to = random_() % cells_.size();
    Cell& cell = cells_.at(from);
    if (cell.isEdited || cells_.at(to).node) return;
    const MeshId mesh = meshes_.at(random_() % 8 == 0 ? random_() % meshes_.size() : 0);
    const std::uint32_t kind = random_() % 6;
    if (!cell.node) {
      cell = {scene.addNode({.transform = poseAt(from), .mesh = mesh}), vec2(0), true};
    } else if (kind == 0) {
      scene.removeNode(std::exchange(cell, {}).node);
    } else if (kind == 1) {
      scene.setNode(cell.node, {.transform = poseAt(from), .mesh = mesh});
      cell.isEdited = true;
    } else if (kind == 2) {
      scene.teleport(cell.node, poseAt(to));
      cells_.at(to) = {std::exchange(cell, {}).node, vec2(0), true};
    } else {
      const dvec3 step = pointAt(to) - pointAt(from);
      scene.setTransform(cell.node, poseAt(to));
      cells_.at(to) = {std::exchange(cell, {}).node, vec2(step), true};
    }
  }

  void beginFrame() {
    for (Cell& cell : cells_) cell = {cell.node};
  }
  [[nodiscard]] vec4 idAt(std::uint32_t x, std::uint32_t y) const {
    const NodeId node = cells_.at(y * side + x).node;
    return {node ? scene.node(node).id : 0, 0, 0, 1};
  }
  [[nodiscard]] vec4 velocityAt(std::uint32_t x, std::uint32_t y) const {
    return {cells_.at(y * side + x).velocity, 0, 1};
  }

  Scene scene;

 private:
  struct Cell {
    NodeId node{};
    vec2 velocity{0};
    bool isEdited = false;
  };

  [[nodiscard]] dvec3 pointAt(std::uint32_t cell) const {
    return planePoint(cell % side, cell / side) - scene.origin();
  }
  /// Some are mirrored, which changes their batch.
  dmat4 poseAt(std::uint32_t cell) {
    return Transform{.translation = pointAt(cell), .scale = {random_() % 5 == 0 ? -1 : 1, 1, 1}};
  }

  std::mt19937 random_{3};
  std::array<MeshId, 20> meshes_{};
  std::array<Cell, std::size_t{side} * side> cells_{};
};

TEST(Editing, EveryPixelShowsItsCardAndItsVelocityAfterAnyEdits) {
  Board board;
  View view = plainView();
  view.settings.set("occlusion_culling.enabled", "true");
  const auto ids = Capture::of(FrameResources::sceneId, view);
  const auto velocities = Capture::of(FrameResources::motionVector, view);
  nextFrame(board.scene, view);
  // The board grows past the count at which the GPU culls. Some frames have few edits, or none.
  for (int frame = 0; frame < 60; ++frame) {
    board.beginFrame();
    for (int edit = 0; edit < std::array{300, 2, 0, 0, 40, 5, 0}.at(frame % 7); ++edit)
      board.edit();
    nextFrame(board.scene, view);
    const Image id = ids->image();
    const Image velocity = velocities->image();
    for (std::uint32_t index = 0; index < side * side; ++index) {
      const uvec2 at(index % side, index / side);
      ASSERT_EQ(id.at(at.x, at.y).r, board.idAt(at.x, at.y).r) << frame << ' ' << index;
      ASSERT_LT(glm::distance(vec2(velocity.at(at.x, at.y)), vec2(board.velocityAt(at.x, at.y))),
                4e-3F)
          << frame << ' ' << index;
    }
  }
}

TEST(Editing, BoundsFollowWhatMovesComesAndGoes) {
  Scene scene;
  GpuScene copy(device());
  const MeshId box = scene.addMesh(shapes::box(), {});
  const NodeId floor = addShape(scene, shapes::quad(vec2(1e4F)), {});
  std::vector<NodeId> nodes;
  nodes.reserve(2000);
  for (int x = 0; x < 2000; ++x)
    nodes.push_back(scene.addNode({.transform = Transform{{x, 0, 0}}, .mesh = box}));
  const auto corner = [&] {
    copy.update(scene, true);
    return copy.boundsWithoutFloor().max;
  };
  EXPECT_EQ(corner(), dvec3(1999.5, 0.5, 0.5));
  scene.setTransform(nodes[700], Transform{{0, 7, 0}});
  EXPECT_EQ(corner(), dvec3(1999.5, 7.5, 0.5));
  EXPECT_EQ(copy.bounds().max, dvec3(5000, 5000, 0.5));
  for (const NodeId node : std::span(nodes).subspan(600)) scene.removeNode(node);
  scene.removeNode(floor);
  EXPECT_EQ(corner(), dvec3(599.5, 0.5, 0.5));
  EXPECT_EQ(copy.bounds().max, corner());
}

TEST(Editing, MotionBreaksNameWhatJumpedAndWhereItWas) {
  Scene scene;
  GpuScene copy(device());
  const NodeId parent = scene.addNode({});
  Geometry skinned = shapes::box();
  skinned.influences.assign(skinned.positions.size(), {0, 1});
  const NodeId child = scene.addNode({.parent = parent, .mesh = scene.addMesh(shapes::box(), {})});
  const NodeId bent = scene.addNode(
      {.mesh = scene.addMesh(skinned, {}), .skin = std::make_shared<Skin>(Skin{{parent}})});
  using Breaks = std::vector<std::pair<NodeId, double>>;
  const auto breaks = [&] {
    copy.update(scene, true);
    Breaks found;
    for (const MotionBreak& each : copy.motionBreaks())
      found.emplace_back(each.node, each.vacated.empty() ? -1 : each.vacated.center().x);
    return found;
  };
  EXPECT_EQ(breaks(), Breaks());
  scene.setTransform(parent, Transform{{5, 0, 0}});
  EXPECT_EQ(breaks(), Breaks());
  scene.teleport(parent, Transform{{9, 0, 0}});
  scene.rebase({1, 0, 0});
  EXPECT_EQ(breaks(), (Breaks{{child, 4}, {bent, 4}}));
  scene.setNode(child, {.mesh = scene.node(child).mesh});
  EXPECT_EQ(breaks(), (Breaks{{child, 8}}));
  scene.removeNode(bent);
  EXPECT_EQ(breaks(), (Breaks{{NodeId(), 8}}));
  const NodeId heir = scene.addNode({.mesh = scene.node(child).mesh});
  EXPECT_EQ(breaks(), (Breaks{{heir, -1}}));
  EXPECT_EQ(breaks(), Breaks());
}

TEST(LargeMesh, OneBeyondAStorageBindingShowsAllItsParts) {
  // Lavapipe binds 128 MiB, and this has 28 bytes of index and attributes for each corner.
  constexpr std::size_t triangles = 1'700'000;
  Geometry soup;
  soup.positions.resize(3 * triangles, vec3(0));
  soup.colors.resize(soup.positions.size(), vec4(1));
  for (std::vector<vec2>& uvs : soup.uvs) uvs.resize(soup.positions.size());
  const auto colorOf = [](std::uint32_t x) { return vec4(x / 32.0, 1 - x / 32.0, 0, 1); };
  for (std::uint32_t x = 0; x < side; ++x) {
    const std::size_t first = 3 * (x * (triangles - 1) / (side - 1));
    const vec3 foot(planePoint(x, side));
    std::ranges::copy(
        std::array{foot - vec3(0.03F, 0, 0), foot + vec3(0.03F, 0, 0), foot + vec3(0, 4, 0)},
        &soup.positions[first]);
    std::fill_n(&soup.colors[first], 3, colorOf(x));
  }
  Scene scene;
  addShape(scene, std::move(soup), unlit(vec4(1)));
  View view = plainView();
  EXPECT_TRUE(matches(still(scene, view), [&](auto x, auto) { return colorOf(x); }, 1e-3F));
}

}  // namespace
}  // namespace weft::test
