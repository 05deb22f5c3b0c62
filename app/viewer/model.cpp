#include "model.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace weft::viewer {

Model::Model(Scene loaded)
    : scene(std::move(loaded)), ownEnvironment(scene.environment), bounds(scene.bounds()) {
  SceneVariant own{.name = "Default"};
  for (const SceneVariant& variant : scene.variants) {
    for (SceneVariant::Choice choice : variant.choices) {
      choice.material = scene.mesh(choice.mesh).primitives.at(choice.primitive).material;
      own.choices.push_back(choice);
    }
  }
  variants_ = scene.variants;
  variants_.insert(variants_.begin(), std::move(own));
}

std::vector<std::string> Model::variantNames() const {
  std::vector<std::string> names(variants_.size());
  std::ranges::transform(variants_, names.begin(), &SceneVariant::name);
  return names;
}

void Model::chooseVariant(std::size_t index) {
  if (index == variant_) return;
  // A variant names only the primitives that it changes, so the last one's are restored first.
  SceneVariant both = variants_.front();
  const std::vector<SceneVariant::Choice>& choices = variants_.at(index).choices;
  both.choices.insert(both.choices.end(), choices.begin(), choices.end());
  scene.variants = {both};
  applyVariant(scene, both.name);
  variant_ = index;
}

MaterialCodes Model::materialCodes() const {
  MaterialCodes codes(scene.fileMaterials.size());
  std::ranges::transform(scene.fileMaterials, codes.begin(),
                         [&](MaterialId id) { return scene.material(id).code; });
  return codes;
}

void Model::setMaterialCodes(const MaterialCodes& codes) {
  for (std::size_t index = 0; index < codes.size(); ++index) {
    const MaterialId id = scene.fileMaterials[index];
    if (scene.material(id).code == codes[index]) continue;
    Material material = scene.material(id);
    material.code = codes[index];
    scene.setMaterial(id, std::move(material));
  }
}

std::optional<std::pair<Bounds, dmat4>> Model::boxOf(const Drawable& drawable) const {
  const Node& node = scene.node(drawable.node);
  if (node.deforms()) return std::nullopt;
  dmat4 toWorld = scene.worldTransform(drawable.node);
  if (!node.instances.empty()) toWorld *= dmat4(node.instances[drawable.instance]);
  return std::pair(scene.primitiveBounds(node.mesh)[drawable.primitive], toWorld);
}

std::vector<std::string> displayNames(std::vector<std::string> names, std::string_view noun) {
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (names[index].empty()) names[index] = fmt::format("{} {}", noun, index);
  }
  return names;
}

}  // namespace weft::viewer
