#include "detail_choice.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <weft/draw/detail_levels.hpp>

#include "scene_tables.hpp"

namespace weft {

bool hasDetailLevels(const GpuScene& scene) {
  return scene.tables().drawables.geometry().detailRevision() > 0;
}

void awaitDetailLevels(const GpuScene& scene) {
  scene.tables().awaitsDetailLevels = true;
}

float draw::allowedError(const GpuScene& scene, const Lens& lens, double aspect, double tolerance) {
  if (!(tolerance > 0)) return 0;
  scene.tables().wantsDetailLevels = true;
  const dmat4 projection = lens.matrix(aspect);
  const dvec2 focal = glm::abs(dvec2(projection[0].x, projection[1].y));
  // Perspective enlarges a step most in the picture's corners.
  const double stretch = lens.projection == Projection::Perspective
                             ? glm::length(dvec3((1.0 + glm::abs(lens.shift)) / focal, 1))
                             : 1;
  return static_cast<float>(2 * tolerance / (std::max(focal.x * aspect, focal.y) * stretch));
}

}  // namespace weft
