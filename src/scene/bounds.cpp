#include <glm/common.hpp>
#include <weft/scene/bounds.hpp>

namespace weft {

double Bounds::radius() const {
  return empty() ? 0 : glm::length(halfExtent());
}

std::array<dvec3, 8> Bounds::corners() const {
  std::array<dvec3, 8> all{};
  for (unsigned at = 0; at < all.size(); ++at)
    all.at(at) = glm::mix(min, max, glm::bvec3(at & 1U, at & 2U, at & 4U));
  return all;
}

void Bounds::add(const dvec3& point) {
  min = glm::min(min, point);
  max = glm::max(max, point);
}

void Bounds::add(const Bounds& other) {
  min = glm::min(min, other.min);
  max = glm::max(max, other.max);
}

Bounds Bounds::transformed(const dmat4& transform) const {
  if (empty()) return {};
  Bounds image{.min = dvec3(transform[3]), .max = dvec3(transform[3])};
  for (int axis = 0; axis < 3; ++axis) {
    const dvec3 column(transform[axis]);
    image.min += glm::min(column * min[axis], column * max[axis]);
    image.max += glm::max(column * min[axis], column * max[axis]);
  }
  return image;
}

}  // namespace weft
