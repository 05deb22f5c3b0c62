// Depth and IDs beside a picture, with the camera's matrices.
#include <weft/io/annotations.hpp>
#include <weft/io/image_file.hpp>
#include <weft/io/output_file.hpp>
#include <weft/modules/aov.hpp>
#include <weft/renderer/forward_plus.hpp>
#include <weft/renderer/renderer.hpp>
#include <weft/scene/framing.hpp>
#include <weft/scene/shapes.hpp>

int main() {
  weft::Scene scene;
  scene.addNode({.name = "ball", .mesh = scene.addMesh(weft::shapes::sphere(), {})});
  weft::View view{.camera = weft::defaultCamera(scene, 1), .size = {32, 32}};
  weft::Renderer renderer;

  auto aovs = std::make_shared<weft::AovCapture>(std::vector{weft::Aov::Depth, weft::Aov::Id});
  auto pipeline = weft::createForwardPlusPipeline();
  pipeline->append(aovs);
  view.pipeline = pipeline;
  weft::saveImage(renderer.renderImage(scene, view), "color.png");
  weft::saveImage(aovs->image(weft::Aov::Depth), "depth.exr");
  weft::writeFile("camera.json", weft::cameraJson(view.camera, view.size));
  weft::writeFile("ids.json", weft::idTableJson(scene));

  return aovs->image(weft::Aov::Id).at(16, 16).x == 1 ? 0 : 1;
}
