// Renders a glTF file to an image: hello SCENE.gltf OUT.png
#include <iostream>
#include <weft/io/gltf.hpp>
#include <weft/io/image_file.hpp>
#include <weft/renderer/renderer.hpp>
#include <weft/scene/framing.hpp>

int main(int argc, char** argv) try {
  if (argc != 3) return 2;
  const weft::Scene scene = weft::loadGltf(argv[1]);
  weft::View view{.camera = weft::defaultCamera(scene, 16.0 / 9), .size = {1280, 720}};
  weft::Renderer renderer;
  weft::saveImage(renderer.renderImage(scene, view), argv[2]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
