// Prints a glTF file's first camera's view by the tests' path tracer, as a JSON list of each
// pixel's radiance. `make bench` measures both renderers against it.
#include <fmt/core.h>

#include <weft/io/gltf.hpp>

#include "support/path_tracer.hpp"
#include "values.hpp"

int main(int argc, char** argv) try {
  using namespace weft;
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() != 5) throw app::UsageError("expected SCENE WxH SAMPLES AMBIENT CAMERA_OFFSET");
  Scene scene = loadGltf(words[0]);
  scene.environment = Environment::uniform(app::parsePoint(words[3]));
  Camera camera = scene.camera(scene.cameras().at(0));
  camera.transform[3] += dvec4(app::parsePoint(words[4]), 0);
  const Image image = test::tracePaths(scene, camera,
                                       {.size = app::parseSize(words[1]),
                                        .samples = app::parseCount(words[2], 1, 65536),
                                        .sunAngularRadius = Light().angularRadius,
                                        .antialiased = true});
  for (std::uint32_t y = 0; y < image.size().height; ++y) {
    for (std::uint32_t x = 0; x < image.size().width; ++x) {
      const vec4 radiance = image.at(x, y);
      fmt::print("{}[{}, {}, {}]\n", x + y == 0 ? '[' : ',', radiance.r, radiance.g, radiance.b);
    }
  }
  fmt::print("]\n");
} catch (const std::exception& error) {
  fmt::print(stderr, "path_trace: {}\n", error.what());
  return 1;
}
