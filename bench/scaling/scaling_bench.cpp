// How the frame time grows with the scene: default settings, 1920x1080, the GPU drained.
#include <benchmark/benchmark.h>

#include <array>
#include <cmath>
#include <functional>
#include <weft/renderer/renderer.hpp>
#include <weft/scene/shapes.hpp>

namespace {

using namespace weft;

/// Where item `index` of `count` lies on a square grid of that side, centred on the origin.
dvec3 gridPoint(std::int64_t index, std::int64_t count, double side) {
  const auto columns = static_cast<std::int64_t>(std::ceil(std::sqrt(count)));
  const std::int64_t row = index / columns;
  const dvec2 cell = (dvec2(index % columns, row) + 0.5) / static_cast<double>(columns) - 0.5;
  return {cell.x * side, 0, cell.y * side};
}

void timeFrames(
    benchmark::State& state, const Scene& scene, const Camera& camera,
    const std::function<void(double)>& animate = [](double) {}) {
  static const Device device;
  Renderer renderer(device);
  View view{.camera = camera, .size = {1920, 1080}};
  double frame = 0;
  const auto draw = [&] {
    view.camera.transform[3].x = camera.position().x + 0.5 * std::sin(++frame / 60);
    animate(frame / 60);
    renderer.render(scene, view, frame / 60);
    device.wait();
  };
  for (int warmUp = 0; warmUp < 10; ++warmUp) draw();
  while (state.KeepRunning()) draw();
}

/// All are in view, and their range shrinks so that about twelve reach each pixel.
void lightsInView(benchmark::State& state) {
  constexpr double side = 60;
  const double spacing = side / std::sqrt(state.range());
  Scene scene;
  scene.addNode({.mesh = scene.addMesh(shapes::box({side, 0.01, side}), {})});
  for (std::int64_t index = 0; index < state.range(); ++index) {
    scene.addNode(
        {.transform = Transform{gridPoint(index, state.range(), side) + dvec3(0, spacing / 2, 0)},
         .light = Light{.intensity = static_cast<float>(spacing * spacing / 2),
                        .range = static_cast<float>(2 * spacing)}});
  }
  timeFrames(state, scene, Camera::lookAt({0, 65, 30}, {0, 0, 4}, {.yFov = 0.8}));
}

Scene blocks(std::int64_t count) {
  Scene scene;
  scene.environment = Environment::uniform(vec3(0.3F));
  scene.addNode({.transform = Camera::lookAt({2, 5, 3}, {0, 0, 0}).transform,
                 .light = Light{.type = LightType::Directional, .intensity = 3}});
  const double side = 3 * std::sqrt(count);
  scene.addNode({.mesh = scene.addMesh(shapes::box({side, 0.01, side}), {})});
  const std::array meshes{scene.addMesh(shapes::box({2.6, 12, 2.6}), {}),
                          scene.addMesh(shapes::sphere(1, 16), {})};
  for (std::int64_t index = 0; index < count; ++index) {
    scene.addNode({.transform = Transform{gridPoint(index, count, side)},
                   .mesh = meshes.at(index * 7 % 5 % 2)});
  }
  return scene;
}

Camera streetCamera(std::int64_t count) {
  return Camera::lookAt({0, 1.7, 1.5 * std::sqrt(count) + 20}, {0, 3, 0},
                        {.yFov = 0.8, .zNear = 0.2});
}

/// A town at equal density, whose first rows hide the rest.
void objectsMostlyHidden(benchmark::State& state) {
  timeFrames(state, blocks(state.range()), streetCamera(state.range()));
}

void objectsAllMoving(benchmark::State& state) {
  Scene scene = blocks(state.range());
  const std::vector<NodeId> nodes = scene.nodes();
  timeFrames(state, scene, streetCamera(state.range()), [&](double time) {
    for (const NodeId node : std::span(nodes).subspan(2)) {
      dmat4 pose = scene.node(node).transform;
      pose[3].y = 0.3 * std::sin(time + node.index);
      scene.setTransform(node, pose);
    }
  });
}

BENCHMARK(lightsInView)->Arg(1000)->Arg(10000)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(objectsMostlyHidden)
    ->Arg(10000)
    ->Arg(100000)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK(objectsAllMoving)->Arg(1000)->Arg(10000)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
