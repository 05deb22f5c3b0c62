// Renders a glTF file in grey, through a module of its own: starter SCENE.gltf OUT.png
#include <iostream>
#include <weft/io/gltf.hpp>
#include <weft/io/image_file.hpp>
#include <weft/pipeline/module_context.hpp>
#include <weft/renderer/forward_plus.hpp>
#include <weft/renderer/renderer.hpp>
#include <weft/scene/framing.hpp>

#include "starter_shaders.hpp"

namespace {

using weft::FrameResources::sceneColor;

class Grey : public weft::RenderModule {
 public:
  Grey() : RenderModule({.type = "Grey", .reads = {{sceneColor}}, .writes = {sceneColor}}) {}

  void setup(weft::ModuleContext& context) override {
    context.graph.addPass("Grey", [&](weft::PassBuilder& pass) {
      context.read(pass, sceneColor);
      pass.setUniform("saturation", 0.0F);
      context.shadeSceneColor(pass, shader_);
    });
  }

 private:
  weft::Shader shader_{weft::shaders::starter, "saturation.wgsl"};
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) return 2;
  const weft::Scene scene = weft::loadGltf(argv[1]);
  weft::View view{.camera = weft::defaultCamera(scene, 16.0 / 9), .size = {640, 360}};

  auto pipeline = weft::createForwardPlusPipeline();
  pipeline->insertBefore("CompositeTail", std::make_shared<Grey>());
  view.pipeline = pipeline;

  weft::saveImage(weft::Renderer().renderImage(scene, view, {.samples = 8}), argv[2]);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
