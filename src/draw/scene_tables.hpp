#pragma once

#include "draw_order.hpp"
#include "drawable_store.hpp"
#include "light_store.hpp"
#include "material_store.hpp"

namespace weft::draw {

/// Everything behind a GpuScene.
struct SceneTables {
  explicit SceneTables(const Device& owner)
      : device(owner),
        materials(owner),
        drawables(owner, materials),
        lights(owner),
        order_(owner) {}

  /// Sorted on first use after a change.
  [[nodiscard]] const DrawOrder& order() const {
    order_.update(drawables);
    return order_;
  }

  Device device;
  MaterialStore materials;
  DrawableStore drawables;
  LightStore lights;

  std::uint64_t identity = 0;  ///< Of the scene; 0 while an update is incomplete.
  /// What was last seen of the image, material, mesh and node tables.
  std::array<std::optional<std::uint64_t>, 4> revisions{};
  std::uint32_t meshCount = 0;
  std::uint64_t instant = 0;
  double time = 0;
  std::uint64_t casterRevision = 0;
  mutable bool wantsDetailLevels = false;  ///< A frame would have drawn them.
  mutable bool awaitsDetailLevels = false;

 private:
  mutable DrawOrder order_;
};

}  // namespace weft::draw
