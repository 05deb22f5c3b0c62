// The code of docs/scenes.md, and the sky of docs/environment.md.
#include <array>
#include <cmath>
#include <iostream>
#include <weft/renderer/renderer.hpp>
#include <weft/scene/framing.hpp>
#include <weft/scene/shapes.hpp>

using namespace weft;

namespace {

/// Adds a clip that carries the node to `end` in a second, and returns its index.
std::size_t addGait(Scene& scene, NodeId node, vec3 end) {
  const Track track{.times = {0, 1}, .values = {0, 0, 0, end.x, end.y, end.z}};
  scene.animations.push_back({.nodes = {{.node = node, .translation = track}}});
  return scene.animations.size() - 1;
}

void blendGaits(Scene& scene, NodeId node, double time) {
  const std::size_t walk = addGait(scene, node, {0.1, 0, 0});
  const std::size_t run = addGait(scene, node, {0.3, 0, 0});
  poseScene(scene, std::array{ClipState{.clip = walk, .time = time, .weight = 0.3},
                              ClipState{.clip = run, .time = time, .weight = 0.7}});
}

NodeId nodeAt(Renderer& renderer, const Scene& scene, View& view, uvec2 pixel) {
  NodeId selected;
  const Pick pick = view.pick(pixel);
  renderer.render(scene, view);
  if (const auto hit = pick.hit()) selected = hit->drawable.node;
  return selected;
}

}  // namespace

int main() try {
  Scene scene;
  scene.environment = Environment::studio();
  const MeshId ball = scene.addMesh(shapes::sphere(0.5), {.baseColor = {0.8, 0.1, 0.1, 1}});
  const NodeId node = scene.addNode({.mesh = ball});

  Renderer renderer;
  View view{.camera = framingCamera(scene, 16.0 / 9), .size = {320, 180}};
  for (int frame = 0; frame < 10; ++frame) {
    scene.setTransform(node, Transform{{0, std::sin(frame / 60.0), 0}});
    renderer.render(scene, view, frame / 60.0);  // Draws to view.output(), and does not wait.
  }

  scene.environment = Environment::sky({.toSun = {1, 0.05F, 0}, .haze = 2});
  blendGaits(scene, node, 0.5);
  return nodeAt(renderer, scene, view, {160, 90}) == node ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
