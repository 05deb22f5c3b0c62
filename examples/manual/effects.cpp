// The code of docs/effects.md. Run it in examples/, where effects/ is.
#include <iostream>
#include <weft/io/image_file.hpp>
#include <weft/modules/effect_module.hpp>
#include <weft/renderer/forward_plus.hpp>
#include <weft/renderer/renderer.hpp>
#include <weft/scene/framing.hpp>
#include <weft/scene/shapes.hpp>

int main() try {
  weft::Renderer renderer;
  const weft::Device& device = renderer.device();
  weft::Scene scene;
  weft::View view{.size = {320, 180}};

  weft::Effect ink(device, {.fragment = weft::Shader::fromFile("effects/ink.wgsl")});
  auto pipeline = weft::createForwardPlusPipeline();
  weft::insertEffect(*pipeline, ink);
  view.pipeline = pipeline;

  weft::Effect gradient(device, {.fragment = weft::Shader::fromFile("effects/gradient.wgsl")});
  gradient.set("time", 1.5F);
  gradient.reload(weft::Shader::fromFile("effects/gradient.wgsl"));

  const weft::Texture screen = weft::Texture::renderTarget(device, {256, 256});
  const weft::EffectTask task{.effect = gradient, .target = screen};
  weft::insertTask(*pipeline, std::make_shared<weft::EffectTask>(task));
  weft::Material material;
  material.baseColorMap.image = scene.addImage(screen.asImage());

  scene.environment = weft::Environment::studio();
  scene.addNode({.mesh = scene.addMesh(weft::shapes::box(weft::vec3(1)), material)});
  view.camera = weft::framingCamera(scene, 16.0 / 9);
  weft::saveImage(renderer.renderImage(scene, view, {.samples = 4}), "effects.png");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
