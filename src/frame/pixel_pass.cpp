#include <weft/frame/pass_context.hpp>
#include <weft/frame/pixel_pass.hpp>

namespace weft {
namespace {

TextureHandle dispatchOver(PassBuilder& pass, const Shader& shader, Name name, TextureHandle target,
                           std::uint32_t rowsInThread = 1) {
  pass.setExecute([=](PassContext& gpu) {
    const Size size = gpu.sizeOf(target);
    gpu.dispatch(shader, Size{size.width, divideUp(size.height, rowsInThread)});
  });
  return pass.store(name, target, {.discard = true});
}

}  // namespace

TextureHandle computeTexels(PassBuilder& pass, const Shader& shader, TextureHandle target) {
  return dispatchOver(pass, shader, "result", target);
}

TextureHandle shadePixels(PassBuilder& pass, const Device& device, const Shader& shader,
                          TextureHandle target) {
  const declared::Resource& resource = pass.graph().resource(target);
  const bool storable = resource.lifetime == declared::Lifetime::Transient
                            ? device.supports(resource.shape.format, Usage::Storage)
                            : includes(resource.allowed, Usage::Storage);
  const std::uint32_t rows = shader.defines().find("FOUR_ROWS") != nullptr ? 4 : 1;
  if (storable) return dispatchOver(pass, shader, "pixelTarget", target, rows);
  pass.setExecute([shader](PassContext& gpu) {
    gpu.setProgram(shader);
    gpu.draw(3);
  });
  return pass.attach({.texture = target, .discard = true});
}

}  // namespace weft
