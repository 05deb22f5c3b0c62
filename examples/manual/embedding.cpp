#include <array>
#include <iostream>
#include <weft/gpu/surface.hpp>
#include <weft/io/image_file.hpp>
#include <weft/renderer/renderer.hpp>
#include <weft/scene/shapes.hpp>

int main() try {
  weft::Scene scene;
  scene.environment = weft::Environment::uniform(weft::vec3(1));
  const weft::NodeId ball = scene.addNode({.mesh = scene.addMesh(weft::shapes::sphere(), {})});

  weft::Renderer renderer;
  weft::View view{.camera = weft::Camera::lookAt({0, 1, 4}, {0, 0, 0}), .size = {160, 90}};
  weft::saveImage(renderer.renderImage(scene, view), "ball.png");

  // With a window, this is Surface(renderer.device(), {display, window}, size).
  weft::Surface surface(renderer.device(), view.size);
  for (int frame = 0; frame < 4; ++frame) {
    const double seconds = frame / 60.0;
    scene.setTransform(ball, weft::Transform{.translation = {seconds, 0, 0}});
    view.target = surface.acquire();
    if (view.target) renderer.render(scene, view, seconds);
    surface.present();
  }

  view.target = {};
  view.reset({.cause = weft::ResetCause::Emissive}, {.nodes = {ball}});
  const weft::FrameResult result = renderer.render({scene}, std::array{&view});
  for (const weft::Reset& done : result.views[0].resets) std::cout << done.history << '\n';
  result.check();
} catch (const weft::Error& error) {
  std::cerr << weft::nameOf(error.code()) << ": " << error.what() << '\n';
  return 1;
}
