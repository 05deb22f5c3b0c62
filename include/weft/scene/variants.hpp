#pragma once

#include <string>
#include <string_view>
#include <vector>
#include <weft/scene/ids.hpp>

namespace weft {

class Scene;

/// A named choice of materials, as in KHR_materials_variants.
struct SceneVariant {
  struct Choice {
    MeshId mesh{};
    std::uint32_t primitive = 0;
    MaterialId material{};
  };

  std::string name{};
  std::vector<Choice> choices{};
};

/// Gives the scene's primitives the materials of one of Scene::variants. Throws InvalidArgument,
/// listing them, if none has that name.
void applyVariant(Scene& scene, std::string_view name);

}  // namespace weft
