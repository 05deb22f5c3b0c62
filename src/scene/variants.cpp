#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <weft/core/error.hpp>
#include <weft/core/text.hpp>
#include <weft/scene/scene.hpp>

#include "checks.hpp"

namespace weft {

void applyVariant(Scene& scene, std::string_view name) {
  const auto found = std::ranges::find(scene.variants, name, &SceneVariant::name);
  if (found == scene.variants.end()) {
    std::vector<std::string_view> names(scene.variants.size());
    std::ranges::transform(scene.variants, names.begin(), &SceneVariant::name);
    throw Error(ErrorCode::InvalidArgument, fmt::format("the scene has no variant '{}'", name),
                {.remedy = names.empty() ? "it has none" : "it has " + listOf(names)});
  }
  std::map<std::uint32_t, Mesh> meshes;
  for (const auto& [id, primitive, material] : found->choices) {
    const auto [mesh, isNew] = meshes.try_emplace(id.index);
    if (isNew) mesh->second = scene.mesh(id);
    require(primitive < mesh->second.primitives.size(), "variant", name,
            "it must name primitives that exist");
    mesh->second.primitives[primitive].material = material;
  }
  for (auto& [index, mesh] : meshes) scene.setMesh({index}, std::move(mesh));
}

}  // namespace weft
