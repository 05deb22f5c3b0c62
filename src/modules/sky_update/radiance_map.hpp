#pragma once

#include <optional>
#include <vector>
#include <weft/pipeline/frame_resources.hpp>

namespace weft {

/// An equirectangular image of finite radiance, small enough to search.
struct RadianceMap {
  Size size{};
  std::vector<vec4> texels{};

  /// If one small region holds a good share of the light, takes out what it has above its
  /// surroundings, and returns that as a sun.
  std::optional<EnvironmentSun> extractSun();
};

}  // namespace weft
