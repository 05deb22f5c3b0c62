#include <algorithm>
#include <weft/frame/pixel_pass.hpp>
#include <weft/pipeline/module_context.hpp>
#include <weft/pipeline/module_order.hpp>

namespace weft {

void OrderingChain::join(PassBuilder& pass) {
  last_ = last_ ? pass.write(last_) : pass.createToken("ordering");
  pass.sideEffect();
}

bool ModuleContext::isRequired(Name key) const {
  return std::ranges::count(assembly.required, key) != 0;
}

bool ModuleContext::isOffered(Name key) const {
  return std::ranges::any_of(assembly.modules,
                             [&](const ModuleDesc* module) { return writes(*module, key); });
}

TextureHandle ModuleContext::read(PassBuilder& pass, const Key<TextureHandle>& key) const {
  const TextureHandle texture = blackboard.expect(key);
  pass.sample(key, texture);
  return texture;
}

TextureHandle ModuleContext::readIfPresent(PassBuilder& pass, const Key<TextureHandle>& key) const {
  return blackboard.has(key) ? read(pass, key) : TextureHandle();
}

void ModuleContext::shadeSceneColor(PassBuilder& pass, const Shader& shader) const {
  const std::optional<TextureHandle> before = blackboard.get(FrameResources::sceneColor);
  const TextureHandle target = pass.createTexture(
      {.format = draw.colorFormat, .size = before ? graph.sizeOf(*before) : Size()});
  graph.setDomain(target, "scene-linear radiance");
  blackboard.set(FrameResources::sceneColor, shadePixels(pass, draw.device, shader, target));
}

TextureHandle ModuleContext::presentationTarget(PassBuilder& pass) const {
  if (assembly.presentsLast) return backbuffer;
  return pass.createTexture({.format = Format::RGBA16Float, .size = draw.outputSize});
}

void ModuleContext::present(PassBuilder& pass, const Shader& shader) const {
  const TextureHandle target = presentationTarget(pass);
  const bool encodes = infoOf(graph.shapeOf(target).format).kind == TexelKind::Srgb;
  blackboard.set(FrameResources::presentedColor,
                 shadePixels(pass, draw.device, shader.defineIf(encodes, "ALREADY_SRGB"), target));
}

}  // namespace weft
