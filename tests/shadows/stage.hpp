#pragma once

#include <algorithm>
#include <weft/modules/shadow_maps.hpp>
#include <weft/modules/shadow_mask_pass.hpp>
#include <weft/scene/shapes.hpp>

#include "support/rendering.hpp"

namespace weft::test {

/// A plain view with shadows.
inline View shadowedView(const Camera& camera = frontCamera(), Size size = {64, 64}) {
  View view = plainView(camera, size);
  view.settings.set(shadowsEnabledSetting, true);
  view.settings.set(shadowSizeSetting, 512);
  return view;
}

/// A white quad that faces +Z.
inline NodeId addQuad(Scene& scene, vec2 size, const dvec3& center,
                      const Material& material = lambertian()) {
  return addShape(scene, shapes::quad(size), material, Transform{.translation = center});
}

inline NodeId addLight(Scene& scene, const Light& light, const dvec3& position,
                       const dvec3& direction = {0, 0, -1}) {
  return scene.addNode(
      {.transform = Camera::lookAt(position, position + direction).transform, .light = light});
}

/// The share of the direct light that the last frame's pixels got, in every channel.
inline Image shareOfLight(const Scene& scene, View& view, const Image& shadowed) {
  View open = view;
  open.settings.set(shadowsEnabledSetting, false);
  const Image full = still(scene, open);
  return imageOf(view.size, Format::RGBA32Float, [&](std::uint32_t x, std::uint32_t y) {
    return vec4(full.at(x, y).r > 1e-4F ? shadowed.at(x, y).r / full.at(x, y).r : 1);
  });
}

inline Image shareOfLight(const Scene& scene, View& view) {
  return shareOfLight(scene, view, still(scene, view));
}

inline TextureShape sunMapsOf(const View& view) {
  const FrameReport report = view.report();
  return std::ranges::find(report.graph->resources, "sunShadows", &GraphReport::Resource::name)
      ->shape;
}

/// How many maps the view's last frame drew.
inline std::ptrdiff_t mapsDrawn(const View& view) {
  return std::ranges::count(view.report().graph->passes, "ShadowMaps", &GraphReport::Pass::module);
}

}  // namespace weft::test
