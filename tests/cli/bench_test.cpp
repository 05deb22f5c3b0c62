#include "bench.hpp"

#include <weft/scene/shapes.hpp>

#include "stage.hpp"
#include "support/pixels.hpp"

namespace weft::app {
namespace {

TEST(Bench, PlaysTheAnimationFromTheStagesTimeAndTimesACopy) {
  Stage stage{
      .renderer = Renderer(test::device()), .scene = {}, .view = {.size = {8, 8}}, .time = 1};
  const NodeId node = stage.scene.addNode({.mesh = stage.scene.addMesh(shapes::box(), {})});
  // A metre in each frame.
  const Track track{.times = {0, 2}, .values = {0, 0, 0, 120, 0, 0}};
  stage.scene.animations.push_back({.nodes = {{.node = node, .translation = track}}});
  BenchOptions options;
  options.frames = 2;
  options.warmUp = 3;
  const BenchReport report = benchmark(stage, options);

  const bool hasTimestamps = test::device().capabilities().timestamps;
  const int frames = 3 + (hasTimestamps ? 3 : 1) * 2;
  EXPECT_NEAR(stage.scene.worldTransform(node)[3].x, 60 + frames, 1e-4);
  EXPECT_EQ(report.copyMs > 0.0, hasTimestamps);
}

}  // namespace
}  // namespace weft::app
