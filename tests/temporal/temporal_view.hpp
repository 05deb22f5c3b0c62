#pragma once

#include <weft/modules/taa.hpp>
#include <weft/scene/shapes.hpp>

#include "support/rendering.hpp"

namespace weft::test {

/// A plain view with TAA on.
inline View temporalView(const Camera& camera = frontCamera(), Size size = {32, 32}) {
  View view = plainView(camera, size);
  view.settings.set(antiAliasingSetting, AntiAliasing::Taa);
  return view;
}

/// The last of so many real-time frames.
inline Image afterFrames(const Scene& scene, View& view, int count) {
  for (int frame = 1; frame < count; ++frame) renderer().render(scene, view);
  return nextFrame(scene, view);
}

inline dmat4 at(double x, double y, double z = 0) {
  return Transform{.translation = {x, y, z}};
}

inline dmat4 turnedAboutZ(double angle, const dvec3& position = dvec3(0)) {
  return Transform{position, {std::cos(angle / 2), 0, 0, std::sin(angle / 2)}};
}

}  // namespace weft::test
