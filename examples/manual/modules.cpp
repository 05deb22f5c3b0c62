// The compute module of docs/modules.md: it counts the pixels in which a node is visible.
#include <cstring>
#include <iostream>
#include <weft/pipeline/module_context.hpp>
#include <weft/renderer/forward_plus.hpp>
#include <weft/renderer/renderer.hpp>
#include <weft/scene/shapes.hpp>

using namespace weft;
using namespace weft::FrameResources;

namespace {

constexpr std::string_view countPixels = R"(
var sceneId: texture_2d<u32>;
var<uniform> wanted: u32;
var<storage, read_write> count: atomic<u32>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
  let inside = all(thread.xy < textureDimensions(sceneId));
  if (inside && textureLoad(sceneId, thread.xy, 0).r == wanted) {
    atomicAdd(&count, 1u);
  }
}
)";

class PixelCounter : public RenderModule {
 public:
  explicit PixelCounter(std::uint32_t id)
      : RenderModule({.type = "PixelCounter", .reads = {{sceneId}}}), id_(id) {}

  void setup(ModuleContext& context) override {
    const BufferHandle count = context.graph.addPass("Count", [&](PassBuilder& pass) {
      const TextureHandle ids = context.read(pass, sceneId);
      pass.setUniform("wanted", id_);
      pass.setExecute([this, ids](PassContext& gpu) { gpu.dispatch(shader_, gpu.sizeOf(ids)); });
      return pass.store("count", pass.createBuffer({.bytes = 4, .zeroed = true}));
    });
    context.graph.addPass("Read count", [&](PassBuilder& pass) {
      pass.copyFrom(count);
      pass.sideEffect();
      pass.setExecute(
          [this, count](PassContext& gpu) { result_ = gpu.read(gpu.getBuffer(count)); });
    });
  }

  /// Waits for the last frame's count.
  [[nodiscard]] std::uint32_t count() const {
    std::uint32_t value = 0;
    std::memcpy(&value, result_.bytes().data(), sizeof value);
    return value;
  }

 private:
  std::uint32_t id_;
  Shader shader_ = Shader::fromText(std::string(countPixels), "count.wgsl");
  Readback result_;
};

}  // namespace

int main() try {
  Scene scene;
  scene.addNode({.mesh = scene.addMesh(shapes::box(vec3(1)), {}), .id = 7});
  // The box's front fills half the width and half the height.
  View view{.camera = Camera::lookAt(
                {0, 0, 5}, {0, 0, 0},
                {.projection = Projection::Orthographic, .halfHeight = 1, .zFar = 10}),
            .size = {100, 100}};

  const auto counter = std::make_shared<PixelCounter>(7);
  auto pipeline = createForwardPlusPipeline();
  pipeline->append(counter);
  view.pipeline = pipeline;

  Renderer renderer;
  renderer.render(scene, view);
  std::cout << counter->count() << " pixels\n";
  return counter->count() == 50 * 50 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
