#include <cstring>
#include <glm/common.hpp>
#include <glm/ext/quaternion_trigonometric.hpp>
#include <random>
#include <weft/draw/depth_map.hpp>
#include <weft/draw/occlusion_culler.hpp>
#include <weft/scene/shapes.hpp>

#include "support/errors.hpp"
#include "support/rendering.hpp"

namespace weft::test {
namespace {

/// Boxes and balls on a grid, with thin, mirrored, masked and blended ones among them.
std::vector<NodeId> addTown(Scene& scene, int side) {
  std::mt19937 random(5);
  const auto unit = [&] { return static_cast<double>(random() % 1000) / 1000; };
  const Image holes = imageOf({4, 4}, Format::RGBA8Unorm,
                              [](auto x, auto y) { return vec4(1, 1, 1, (x + y) % 2); });
  const std::array meshes{
      scene.addMesh(shapes::box({0.8F, 2, 0.8F}), {.baseColor = {0.8F, 0.4F, 0.2F, 1}}),
      scene.addMesh(shapes::sphere(0.3F, 8), {.baseColor = {0.2F, 0.4F, 0.8F, 1}}),
      scene.addMesh(shapes::quad({0.9F, 2}), {.doubleSided = true}),
      scene.addMesh(shapes::box({0.8F, 3, 0.8F}),
                    {.alphaMode = AlphaMode::Mask, .baseColorMap = {scene.addImage(holes)}}),
      scene.addMesh(shapes::sphere(0.2F, 8), unlit({0, 1, 0, 0.5F}))};
  std::vector<NodeId> nodes;
  for (int index = 0; index < side * side; ++index) {
    const dvec3 position{index % side - side / 2, unit(), -(index / side)};
    const Transform pose{position,
                         glm::angleAxis(index % 3 * unit(), dvec3(0, 1, 0)),
                         {index % 7 == 0 ? -1 : 1, 1, 1}};
    nodes.push_back(
        scene.addNode({.transform = pose, .mesh = meshes.at(random() % meshes.size())}));
  }
  scene.environment = Environment::uniform(vec3(0.3F));
  addSun(scene, {-1, -2, -3}, 2);
  return nodes;
}

class Occlusion : public testing::Test {
 protected:
  void SetUp() override {
    if (!device().capabilities().indirectFirstInstance) GTEST_SKIP() << "the device cannot cull";
  }

  Scene scene;
};

TEST_F(Occlusion, OnEqualsOffWhileTheCameraAndTheSceneChange) {
  const std::vector<NodeId> nodes = addTown(scene, 40);
  View on = plainView(frontCamera(), {97, 53});
  View off = on;
  on.settings.set(occlusionCullingSetting, true);
  for (int frame = 0; frame < 16; ++frame) {
    // It walks into the town, with a cut and a change of projection on the way.
    const Lens lens{.projection = frame < 13 ? Projection::Perspective : Projection::Orthographic,
                    .yFov = 1,
                    .halfHeight = 3,
                    .zNear = 0.05,
                    .zFar = 30};
    on.camera = off.camera = Camera::lookAt({0.37 * frame - 2, 0.6, 4 - 0.61 * frame},
                                            {frame < 8 ? 0 : 15, 0.4, -20}, lens);
    scene.removeNode(nodes.at(18 + 41 * frame));
    scene.setTransform(nodes.at(20), Transform{{0.3 * frame - 2, 0.51, 1.3}});
    ASSERT_TRUE(matches(nextFrame(scene, on), nextFrame(scene, off), 1e-3F)) << frame;
  }
}

TEST_F(Occlusion, PicksOnlyWhatIsNotBehindTheWall) {
  std::vector<mat4> boxes(2000, Transform{{0, 0, -3}}.matrix());
  boxes[700] = boxes[1999] = Transform{{0, 0, 2}}.matrix();
  scene.addNode({.mesh = scene.addMesh(shapes::box(vec3(0.2F)), {}), .instances = boxes});
  const NodeId wall = addShape(scene, shapes::quad(vec2(4)), {});

  std::array<Readback, 2> draws;
  View view = plainView();
  pipelineOf(view).append(moduleOf({.type = "Count"}, [&](ModuleContext& context) {
    OcclusionCuller culler(context.graph, context.draw, context.history);
    const std::array queues{
        culler.pickVisibleBefore(),
        culler.pickNewlyVisible(context.blackboard.expect(FrameResources::sceneDepthAttachment))};
    context.graph.addPass("Count", [&](PassBuilder& pass) {
      for (const IndirectQueue& queue : queues) pass.copyFrom(queue.draws);
      pass.sideEffect();
      pass.setExecute([&draws, queues](PassContext& gpu) {
        draws = {gpu.read(gpu.getBuffer(queues[0].draws)),
                 gpu.read(gpu.getBuffer(queues[1].draws))};
      });
    });
  }));
  const auto boxesIn = [](const Readback& buffer) {
    const std::vector<std::byte> bytes = buffer.bytes();
    std::vector<Commands::IndexedDraw> all(bytes.size() / sizeof(Commands::IndexedDraw));
    std::memcpy(static_cast<void*>(all.data()), bytes.data(), std::span(all).size_bytes());
    std::uint32_t count = 0;
    for (const Commands::IndexedDraw& draw : all) count += draw.indices == 36 ? draw.instances : 0;
    return count;
  };
  const auto boxesInEachPhase = [&] {
    renderer().render(scene, view);
    return std::pair(boxesIn(draws[0]), boxesIn(draws[1]));
  };
  EXPECT_EQ(boxesInEachPhase(), std::pair(2000U, 0U));
  EXPECT_EQ(boxesInEachPhase(), std::pair(2U, 0U));
  scene.setTransform(wall, Transform{{0, 0, -9}});
  EXPECT_EQ(boxesInEachPhase(), std::pair(2U, 1998U));
}

TEST(DepthMap, SplatsOfACrowdMatchTheRasteriser) {
  if (!device().capabilities().indirectFirstInstance) GTEST_SKIP() << "the device cannot cull";
  std::mt19937 random(5);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  Scene scene;
  for (const Geometry& shape : {shapes::box(), shapes::sphere(0.5F, 8), shapes::quad()}) {
    // Some are mirrored, some are too large to splat, and some cross the map's edges.
    std::vector<mat4> instances(700);
    for (std::size_t index = 0; index < instances.size(); ++index) {
      const double size = index % 100 == 0 ? 0.2 : between(0.005, 0.04);
      instances[index] = Transform{
          {between(-1.3, 1.3), between(-1.1, 1.1), between(-3, 3)},
          {between(-1, 1), between(-1, 1), between(-1, 1), between(-1, 1)},
          {index % 3 == 0 ? -size : size, size,
           size}}.matrix();
    }
    scene.addNode({.mesh = scene.addMesh(shape, {}), .instances = instances});
  }
  constexpr Size size{333, 280};
  const auto mapOf = [&](bool isBusy, bool fromOutside) {
    Readback texels;
    View view = plainView();
    pipelineOf(view).append(moduleOf({.type = "Map"}, [&](ModuleContext& context) {
      const Camera camera = Camera::lookAt(
          {0, 0, 5}, {0, 0, 0},
          {.projection = Projection::Orthographic, .halfHeight = 1, .zNear = 0, .zFar = 10});
      const TextureHandle map = addDepthMap(
          context.graph, context.draw,
          {.camera = camera,
           .target = context.graph.createTexture({.format = Format::Depth16Unorm, .size = size}),
           .fromOutside = fromOutside,
           .isBusy = isBusy});
      context.graph.addPass("Read", [&](PassBuilder& pass) {
        pass.copyFrom(map);
        pass.sideEffect();
        pass.setExecute(
            [&texels, map](PassContext& gpu) { texels = gpu.read(gpu.getTexture(map)); });
      });
    }));
    renderer().render(scene, view);
    EXPECT_EQ(
        std::ranges::count(view.report().graph->passes, "SplatDepth", &GraphReport::Pass::name),
        isBusy ? 1 : 0);
    return texels.image();
  };
  const Image expected = mapOf(false, false);
  for (const auto& [isBusy, fromOutside] : {std::pair(true, false), {true, true}, {false, true}}) {
    const Image map = mapOf(isBusy, fromOutside);
    int covered = 0;
    int different = 0;
    for (std::uint32_t y = 0; y < size.height; ++y) {
      for (std::uint32_t x = 0; x < size.width; ++x) {
        covered += expected.at(x, y).r > 0 ? 1 : 0;
        different += std::abs(map.at(x, y).r - expected.at(x, y).r) > 3.0 / 65535 ? 1 : 0;
      }
    }
    EXPECT_GT(covered, 15000);
    // A few centres lie on an outline, or on a face that is seen edge on.
    EXPECT_LT(different, covered / 200) << isBusy << fromOutside;
  }
}

TEST(HiZ, HoldsTheNearestDepthOfEverySquareAtOddSizes) {
  Scene scene;
  addTown(scene, 8);
  for (const Size size : {Size{37, 21}, Size{1, 1}, Size{65, 3}}) {
    for (std::uint32_t mip = 0; (2U << mip) <= std::max(size.width, 2U); ++mip) {
      View view = plainView(Camera::lookAt({0, 2, 3}, {0, 0, -3}), size);
      constexpr Key<TextureHandle> level{"level"};
      pipelineOf(view).append(moduleOf(
          {.type = "Level", .reads = {{FrameResources::hiZ}}, .writes = {level}},
          [&](ModuleContext& context) {
            context.blackboard.set(level, context.blackboard.expect(FrameResources::hiZ).mip(mip));
          }));
      const auto pyramid = Capture::of(level, view);
      const auto depth = Capture::of(FrameResources::sceneDepthAttachment, view);
      still(scene, view);

      const Image pixels = depth->image();
      const Image reduced = pyramid->image();
      Image expected(reduced.size(), Format::R32Float);
      for (std::uint32_t index = 0; index < size.area(); ++index) {
        const uvec2 pixel(index % size.width, index / size.width);
        const uvec2 texel = pixel >> (mip + 1);
        expected.set(texel.x, texel.y,
                     glm::max(expected.at(texel.x, texel.y), pixels.at(pixel.x, pixel.y)));
      }
      const auto unlessPadding = [&](std::uint32_t x, std::uint32_t y) {
        const bool covers = x << (mip + 1) < size.width && y << (mip + 1) < size.height;
        return (covers ? expected : reduced).at(x, y);
      };
      EXPECT_TRUE(matches(reduced, unlessPadding, 0)) << size.width << ' ' << mip;
    }
  }
}

TEST(HiZ, WithoutItAReaderGetsAClearError) {
  View view = plainView();
  Capture::of(FrameResources::hiZ, view);
  pipelineOf(view).remove("HiZ");
  EXPECT_TRUE(fails(ErrorCode::MissingWriter, [&] { still(Scene(), view); }, {"hiZ"}));
}

}  // namespace
}  // namespace weft::test
