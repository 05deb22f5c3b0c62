#include <utility>

#include "gltf/loader.hpp"

namespace weft::gltf {
namespace {

/// Gives every variant a choice for the primitive if any has one, so that they undo each other.
void addVariantChoices(Loader& loader, const Json& primitive,
                       const SceneVariant::Choice& standard) {
  const Json mappings = primitive.extension("KHR_materials_variants")["mappings"];
  if (mappings.size() == 0) return;
  const Json names = loader.document["extensions"]["KHR_materials_variants"]["variants"];
  std::vector<SceneVariant>& variants = loader.scene.variants;
  while (variants.size() < names.size())
    variants.push_back({std::string(names.at(variants.size())["name"].text())});
  for (SceneVariant& variant : variants) variant.choices.push_back(standard);
  for (const Json& mapping : mappings.items()) {
    for (const Json& variant : mapping["variants"].items()) {
      variants[variant.indexInto(names)].choices.back().material =
          materialFor(loader, mapping["material"]);
    }
  }
}

}  // namespace

MeshId meshFor(Loader& loader, const Json& reference) {
  Loader::MeshEntry& entry = loader.meshes[reference.indexInto(loader.document["meshes"])];
  if (entry.id) return entry.id;

  const Json json = reference.itemOf(loader.document["meshes"]);
  Mesh mesh{.name = std::string(json["name"].text(""))};
  for (std::size_t index = 0; index < entry.geometries.size(); ++index) {
    const auto& geometry = loader.geometries[entry.geometries[index]].geometry;
    if (!geometry) continue;
    const Json primitive = json["primitives"].at(index);
    mesh.primitives.push_back({geometry, materialFor(loader, primitive["material"])});
    addVariantChoices(
        loader, primitive,
        {MeshId{loader.scene.meshTable().size},
         static_cast<std::uint32_t>(mesh.primitives.size() - 1), mesh.primitives.back().material});
  }
  return entry.id = loader.scene.addMesh(std::move(mesh));
}

std::size_t morphTargetCount(const Json& mesh) {
  return mesh["primitives"].size() > 0 ? mesh["primitives"].at(0)["targets"].size() : 0;
}

}  // namespace weft::gltf
