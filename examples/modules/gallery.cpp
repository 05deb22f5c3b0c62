// Writes a picture of each sample module: modules FOLDER [SAMPLES]
#include <iostream>
#include <weft/io/image_file.hpp>
#include <weft/renderer/forward_plus.hpp>
#include <weft/renderer/renderer.hpp>
#include <weft/scene/shapes.hpp>

#include "outline.hpp"
#include "toon.hpp"
#include "trails.hpp"
#include "xray.hpp"

namespace samples {
namespace {

constexpr std::uint32_t hiddenId = 100;

NodeId place(Scene& scene, Geometry geometry, const Material& material, dvec3 position,
             std::uint32_t id = 0) {
  return scene.addNode({.transform = Transform{position},
                        .mesh = scene.addMesh(std::move(geometry), material),
                        .id = id});
}

Scene stillLife(vec3 sky, float sunlight) {
  Scene scene;
  scene.environment = Environment::uniform(sky);
  scene.addNode(
      {.transform = Camera::lookAt({-3, 4, 2}, {0, 0, 0}).transform,
       .light =
           Light{.type = LightType::Directional, .color = {1, 0.92, 0.8}, .intensity = sunlight}});
  place(scene, shapes::box({5, 0.2, 3.6}), {.baseColor = {0.6, 0.56, 0.5, 1}}, {0, -0.1, 0});
  place(scene, shapes::box({1.3, 1.3, 0.3}), {.baseColor = {0.08, 0.12, 0.2, 1}}, {0.6, 0.65, 0.7});
  place(scene, shapes::box(vec3(0.6)), {.baseColor = {0.9, 0.55, 0.08, 1}}, {1.8, 0.3, 0});
  place(scene, shapes::sphere(0.45), {.baseColor = {0.1, 0.5, 0.35, 1}}, {-1.5, 0.45, 0.6});
  place(scene, shapes::sphere(0.65), {.baseColor = {0.8, 0.12, 0.08, 1}}, {-0.25, 0.65, -0.4},
        hiddenId);
  return scene;
}

View stillLifeView() {
  return {.camera = Camera::lookAt({2.4, 3.2, 6.8}, {0.1, 0, 0}, {.yFov = 0.47}),
          .size = {640, 360}};
}

void writeStills(Renderer& renderer, const std::string& folder, std::uint32_t sampleCount) {
  const Scene scene = stillLife({0.3, 0.4, 0.55}, 2.6);
  View view = stillLifeView();
  const auto write = [&](const std::string& name) {
    saveImage(renderer.renderImage(scene, view, {.samples = sampleCount}), folder + "/" + name);
  };

  auto pipeline = weft::createForwardPlusPipeline();
  pipeline->insertAfter("LightPass", std::make_shared<Outline>());
  view.pipeline = pipeline;
  write("outline.png");

  pipeline->replace(ForwardPlusModules::lightPass(), std::make_shared<Toon>());
  write("toon.png");

  pipeline = createForwardPlusPipeline();
  pipeline->insertAfter("SkyPass", std::make_shared<XRay>(hiddenId, vec3(0.1, 0.9, 1.4)));
  view.pipeline = pipeline;
  write("xray.png");
}

void writeTrails(Renderer& renderer, const std::string& folder) {
  Scene scene = stillLife({0.02, 0.03, 0.06}, 0.3);
  const NodeId spark = place(scene, shapes::sphere(0.14),
                             {.baseColor = {0, 0, 0, 1}, .emissive = {4, 1.6, 0.3}}, {0, 0, 0});
  auto pipeline = createForwardPlusPipeline();
  pipeline->insertBefore(ForwardPlusModules::compositeTail(), std::make_shared<Trails>(0.2));
  View view = stillLifeView();
  view.pipeline = pipeline;
  for (int frame = 0; frame < 72; ++frame) {
    const double time = frame / 60.0;
    const double angle = 3.4 - 2 * time;
    scene.setTransform(spark,
                       Transform{{1.5 * std::cos(angle), 1.2 - 0.5 * time, 1.5 * std::sin(angle)}});
    renderer.render(scene, view, time);
  }
  saveImage(view.output().read(), folder + "/trails.png");
}

}  // namespace
}  // namespace samples

int main(int argc, char** argv) try {
  if (argc != 2 && argc != 3) return 2;
  weft::Renderer renderer;
  samples::writeStills(renderer, argv[1], argc == 3 ? std::stoul(argv[2]) : 32);
  samples::writeTrails(renderer, argv[1]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
