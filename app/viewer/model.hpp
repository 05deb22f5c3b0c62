#pragma once

#include <memory>
#include <string>
#include <vector>
#include <weft/draw/gpu_scene.hpp>
#include <weft/scene/scene.hpp>

namespace weft::viewer {

/// For each of Scene::fileMaterials; null where it has none.
using MaterialCodes = std::vector<std::shared_ptr<const MaterialCode>>;

/// A loaded scene, and what it takes to undo the viewer's changes to it.
class Model {
 public:
  explicit Model(Scene loaded);

  Scene scene;
  const Environment ownEnvironment;
  const Bounds bounds;

  /// The first is the file's own choice of materials.
  [[nodiscard]] std::vector<std::string> variantNames() const;
  void chooseVariant(std::size_t index);

  [[nodiscard]] MaterialCodes materialCodes() const;
  void setMaterialCodes(const MaterialCodes& codes);

  /// The drawable's box in its mesh's space, and from there to the world. Nothing if it deforms.
  [[nodiscard]] std::optional<std::pair<Bounds, dmat4>> boxOf(const Drawable& drawable) const;

 private:
  std::vector<SceneVariant> variants_;
  std::size_t variant_ = 0;
};

/// With "NOUN INDEX" in place of each empty name.
std::vector<std::string> displayNames(std::vector<std::string> names, std::string_view noun);

}  // namespace weft::viewer
