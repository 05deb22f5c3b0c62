#include "map_cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <glm/common.hpp>
#include <weft/draw/depth_map.hpp>
#include <weft/draw/view_uniforms.hpp>
#include <weft/modules/depth_prepass.hpp>

#include "beam.hpp"

namespace weft::shadows {
namespace {

/// What the layers held at the end of the view's last successful frame.
struct Contents {
  std::vector<Camera> cameras;
  std::vector<std::optional<std::uint32_t>> omitted;
  std::vector<bool> drewWhole;  ///< In that frame.
  std::uint64_t instant = 0;
  std::uint64_t casterRevision = 0;
};

Rect allOf(Size size) {
  return {0, 0, size.width, size.height};
}

/// The texels of a square map that may show any of the boxes.
Rect texelsUnder(std::span<const Bounds> boxes, const Camera& camera, Size size) {
  const Beam beam(camera, 1);
  const dmat4 toClip = clipFromWorld(camera, 1, camera.position());
  Bounds covered;
  for (const Bounds& box : boxes) {
    if (beam.through(box).empty()) continue;
    for (const dvec3& point : box.corners()) {
      const dvec4 clip = toClip * dvec4(point - camera.position(), 1);
      if (clip.w <= 0) return allOf(size);
      covered.add(dvec3(0.5 + dvec2(0.5, -0.5) * dvec2(clip) / clip.w, 0));
    }
  }
  if (covered.empty()) return {};
  const double side = size.width;
  const uvec2 first(glm::clamp(dvec2(covered.min) * side - 1.0, 0.0, side));
  const uvec2 end(glm::clamp(dvec2(covered.max) * side + 2.0, 0.0, side));
  return {first.x, first.y, end.x - first.x, end.y - first.y};
}

/// The texels of a map that casters have changed since it was drawn.
Rect staleTexels(const Contents& contents, const GpuScene& scene, const Camera& camera, Size size) {
  if (contents.casterRevision == scene.casterRevision()) return {};
  if (contents.instant + 1 != scene.instant()) return allOf(size);
  return texelsUnder(scene.changedBounds(), camera, size);
}

/// The floor's draw record, if all else is on the light's side of it. It then shades nothing, and
/// would only fill the whole map.
std::optional<std::uint32_t> idleFloorOf(const GpuScene& scene, const Camera& light, Size size) {
  const std::optional<GpuScene::Floor> floor = scene.floor();
  if (!floor) return std::nullopt;
  const dvec3 half = floor->bounds.halfExtent();
  const int axis = half.x <= std::min(half.y, half.z) ? 0 : 1 + (half.z < half.y ? 1 : 0);
  const double level = floor->bounds.center()[axis];
  const bool isSun = light.lens.projection == Projection::Orthographic;
  const double toLight = isSun ? light.orientation()[2][axis] : light.position()[axis] - level;
  const Bounds& others = scene.boundsWithoutFloor();
  const double sunk = toLight > 0 ? level - others.min[axis] : others.max[axis] - level;
  // What stands on the floor may reach into it by its box's rounding, or by a texel, which is less
  // than the map could show.
  const double texel = isSun ? 2 * light.lens.halfHeight / size.height : 0;
  const bool isIdle = toLight != 0 && sunk <= texel + 1e-6 * others.halfExtent()[axis];
  return isIdle ? std::optional(floor->record) : std::nullopt;
}

TextureHandle updateOwnMaps(ModuleContext& context, std::string_view name, const TextureDesc& desc,
                            std::span<const Camera> cameras) {
  const DrawContext& draw = context.draw;
  auto& contents = context.history.state<Contents>(name);
  // In texels. The lift that every receiver gets covers it.
  const double detailError = std::min(detailErrorOf(context), 0.5);
  // Splats round a little otherwise than the rasteriser, and an image depends on no earlier frame.
  const bool maySplat = !context.frame.offline;
  const Kept<TextureHandle> kept = context.history.cache(
      name, desc, hashMix(std::bit_cast<std::uint64_t>(detailError), maySplat ? 1 : 0));
  TextureHandle maps = kept.handle;
  context.graph.setDomain(maps, "reversed Z from the light");

  std::vector<std::optional<std::uint32_t>> omitted(desc.layers);
  std::vector<bool> drawsWhole(desc.layers);
  for (std::uint32_t layer = 0; layer < desc.layers; ++layer) {
    const Camera& camera = cameras[layer];
    omitted[layer] = idleFloorOf(draw.gpuScene, camera, desc.size);
    const Rect stale = kept.valid && contents.cameras.at(layer) == camera &&
                               contents.omitted.at(layer) == omitted[layer]
                           ? staleTexels(contents, draw.gpuScene, camera, desc.size)
                           : allOf(desc.size);
    const std::uint64_t area = Size{stale.width, stale.height}.area();
    if (area == 0) continue;
    // Clearing a whole map is cheaper than drawing over a large part.
    const bool patches = area < desc.size.area() / 4;
    drawsWhole[layer] = !patches;
    maps = addDepthMap(context.graph, draw,
                       {.name = fmt::format("{} {} {}", patches ? "Patch" : "Draw", name, layer),
                        .camera = camera,
                        .target = maps.layer(layer),
                        .detailError = detailError,
                        .region = patches ? std::optional(stale) : std::nullopt,
                        .omitted = omitted[layer],
                        .fromOutside = camera.lens.projection == Projection::Orthographic,
                        .isBusy = maySplat && kept.valid && contents.drewWhole.at(layer)});
  }
  context.history.onCommit([&contents, next = Contents{{cameras.begin(), cameras.end()},
                                                       std::move(omitted),
                                                       std::move(drawsWhole),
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
