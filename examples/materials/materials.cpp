// Writes a picture of material layers, subsurface scattering and a material's own code:
// materials RIPPLES.wgsl OUT.png [SAMPLES]
#include <iostream>
#include <weft/core/file.hpp>
#include <weft/io/image_file.hpp>
#include <weft/renderer/renderer.hpp>
#include <weft/scene/shapes.hpp>

namespace {

using namespace weft;

std::vector<Material> samples(const std::string& codePath) {
  const auto ripples =
      std::make_shared<MaterialCode>(MaterialCode{codePath, readTextFile(codePath)});
  return {
      {.name = "car paint",
       .baseColor = {0.5, 0.02, 0.03, 1},
       .metallic = 0.7,
       .clearcoat = {.factor = 1}},
      {.name = "velvet",
       .baseColor = {0.02, 0.03, 0.15, 1},
       .roughness = 1,
       .sheen = {{0.4, 0.5, 1}, 0.6}},
      {.name = "brushed steel",
       .baseColor = {0.8, 0.8, 0.8, 1},
       .metallic = 1,
       .roughness = 0.2,
       .anisotropy = {.strength = 0.7}},
      {.name = "beetle",
       .baseColor = {0.3, 0.3, 0.3, 1},
       .metallic = 1,
       .roughness = 0.2,
       .iridescence = {.factor = 1, .ior = 1.7}},
      {.name = "bottle glass",
       .roughness = 0.05,
       .transmission = {.factor = 1,
                        .thickness = 0.7,
                        .attenuationColor = {0.6, 0.9, 0.7},
                        .attenuationDistance = 1}},
      {.name = "frosted glass", .roughness = 0.4, .transmission = {.factor = 1, .thickness = 0.7}},
      {.name = "wax",
       .baseColor = {0.9, 0.7, 0.5, 1},
       .subsurface = {.factor = 1, .radius = {0.12, 0.04, 0.02}}},
      {.name = "ripples", .code = ripples, .maxDisplacement = 0.03},
  };
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 3) return 2;
  Scene scene;
  scene.environment = Environment::studio();
  scene.environment.radiance = vec3(0.5);
  scene.addNode({.transform = Camera::lookAt({-4, 3, 0.5}, {0, 0, 0}).transform,
                 .light = Light{.type = LightType::Directional, .intensity = 2.5}});
  scene.addNode(
      {.transform = Transform{{0, -0.55, 0}},
       .mesh = scene.addMesh(shapes::box({6, 0.2, 3.6}), {.baseColor = {0.3, 0.3, 0.3, 1}})});
  dvec3 place(-1.8, 0, -0.7);
  for (const Material& material : samples(argv[1])) {
    scene.addNode({.transform = Transform{place},
                   .mesh = scene.addMesh(shapes::sphere(0.45, 128), material)});
    place = place.x < 1 ? place + dvec3(1.2, 0, 0) : dvec3(-1.8, 0, 0.7);
  }

  View view{.camera = Camera::lookAt({0, 4, 6}, {0, -0.15, 0.1}, {.yFov = 0.42}),
            .size = {960, 540}};
  const auto sampleCount = static_cast<std::uint32_t>(argc > 3 ? std::stoul(argv[3]) : 32);
  saveImage(Renderer().renderImage(scene, view, {.samples = sampleCount}), argv[2]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
