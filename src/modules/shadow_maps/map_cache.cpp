#include "map_cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <weft/draw/scene_renderer.hpp>

#include "beam.hpp"

namespace weft::shadows {
namespace {

/// What the layers held at the end of the view's last successful frame.
struct Contents {
  std::vector<Camera> cameras;
  std::uint64_t instant = 0;
  std::uint64_t casterRevision = 0;
};

bool castersAreUnchanged(const Contents& contents, const GpuScene& scene, const Camera& camera) {
  if (contents.casterRevision == scene.casterRevision()) return true;
  if (contents.instant + 1 != scene.instant()) return false;
  const Beam beam(camera, 1);
  return std::ranges::all_of(scene.changedBounds(),
                             [&](const Bounds& box) { return beam.through(box).empty(); });
}

void drawCasters(const DrawContext& view, const Camera& camera, PassContext& gpu) {
  // A map outlasts the frame, so nothing of the view may show in it: not even its origin.
  DrawContext light = view;
  light.camera = camera;
  light.renderSize = {};
  light.uniforms.gradientScale = 1;
  SceneRenderer renderer(light, gpu);
  renderer.renderDepth(renderer.cull(camera), {.doubleSided = true});
}

TextureHandle updateOwnMaps(ModuleContext& context, std::string_view name, const TextureDesc& desc,
                            std::span<const Camera> cameras) {
  const DrawContext& draw = context.draw;
  auto& contents = context.history.state<Contents>(name);
  const Kept<TextureHandle> kept = context.history.cache(name, desc, 0);
  TextureHandle maps = kept.handle;
  context.graph.setDomain(maps, "reversed Z from the light");

  for (std::uint32_t layer = 0; layer < desc.layers; ++layer) {
    const Camera& camera = cameras[layer];
    if (kept.valid && contents.cameras.at(layer) == camera &&
        castersAreUnchanged(contents, draw.gpuScene, camera)) {
      continue;
    }
    context.graph.addPass(fmt::format("Draw {} {}", name, layer), [&](PassBuilder& pass) {
      readLiveTextures(pass, draw);
      maps = pass.attach({.texture = maps.layer(layer), .clear = vec4(0)});
      pass.setExecute([&draw, camera](PassContext& gpu) { drawCasters(draw, camera, gpu); });
    });
  }
  context.history.onCommit([&contents, next = Contents{{cameras.begin(), cameras.end()},
                                                       draw.gpuScene.instant(),
                                                       draw.gpuScene.casterRevision()}]() mutable {
    contents = std::move(next);
  });
  return maps;
}

/// Maps that a view has brought up to an instant, for other views of that instant to read.
struct Offer {
  const History* lender;
  std::weak_ptr<const DeviceImage> maps;
  std::vector<Camera> cameras;
  std::uint64_t instant;
};

}  // namespace

TextureHandle updateMaps(ModuleContext& context, std::string_view name, std::uint32_t side,
                         Format format, std::span<const Camera> cameras) {
  Graph& graph = context.graph;
  const TextureDesc desc{
      .format = format, .size = {side, side}, .layers = static_cast<std::uint32_t>(cameras.size())};
  const std::uint64_t instant = context.draw.gpuScene.instant();
  auto& offers = context.shared.state<std::vector<Offer>>(name);
  std::erase_if(offers, [&](const Offer& offer) {
    return offer.instant != instant || offer.lender == &context.history || offer.maps.expired();
  });
  for (const Offer& offer : offers) {
    const Texture lent = Texture::behind(offer.maps.lock());
    if (lent.shape() == graph.shapeOf(desc) && std::ranges::equal(offer.cameras, cameras))
      return graph.importTexture(name, lent, declared::Lifetime::History);
  }

  const TextureHandle maps = updateOwnMaps(context, name, desc, cameras);
  const auto& texture = *static_cast<const Texture*>(graph.resource(maps).object);
  context.shared.onCommit(
      [&offers, offer = Offer{&context.history,
                              texture.asImage(),
                              {cameras.begin(), cameras.end()},
                              instant}]() mutable { offers.push_back(std::move(offer)); });
  return maps;
}

}  // namespace weft::shadows
