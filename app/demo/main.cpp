// Renders the README's picture: weft-demo OUT.png [WxH [samples]]
#include <iostream>
#include <weft/io/image_file.hpp>

#include "camera_choice.hpp"
#include "stage.hpp"
#include "values.hpp"
#include "woven_scene.hpp"

int main(int argc, char** argv) try {
  using namespace weft;
  if (argc < 2 || argc > 4) throw app::UsageError("usage: weft-demo OUT.png [WxH [samples]]");
  View view{.size = argc > 2 ? app::parseSize(argv[2]) : app::defaultSize,
            .format = app::checkImageOutput(argv[1])};
  ImageOptions options;
  if (argc > 3) options.samples = app::parseCount(argv[3], 1, ImageOptions::maxSamples);

  app::PendingDevice device({});
  const Scene scene = demo::wovenScene();
  view.camera = scene.camera(scene.cameras().front());
  saveImage(Renderer(device.get()).renderImage(scene, view, options), argv[1]);
} catch (const weft::app::UsageError& error) {
  std::cerr << error.what() << '\n';
  return 2;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
