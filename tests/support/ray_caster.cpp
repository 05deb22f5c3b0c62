#include "support/ray_caster.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <span>

namespace weft::test {

RayCaster::RayCaster(const Scene& scene) {
  for (const NodeId id : scene.nodes()) {
    const Node& node = scene.node(id);
    if (!node.mesh) continue;
    for (const mat4& instance : node.instances.empty() ? std::vector{mat4(1)} : node.instances) {
      for (const Primitive& primitive : scene.mesh(node.mesh).primitives) {
        add(*primitive.geometry, scene.material(primitive.material),
            scene.worldTransform(id) * dmat4(instance));
      }
    }
  }
  if (!triangles_.empty()) build(0, triangles_.size());
}

void RayCaster::add(const Geometry& geometry, const Material& material, const dmat4& transform) {
  if (geometry.topology != Topology::Triangles) return;
  const dmat3 forNormals = glm::transpose(glm::inverse(dmat3(transform)));
  for (std::size_t first = 0; first < geometry.cornerCount(); first += 3) {
    Triangle& triangle = triangles_.emplace_back(Triangle{.material = &material});
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const std::uint32_t vertex = geometry.vertexAt(first + corner);
      triangle.corners[corner] = transform * dvec4(geometry.positions[vertex], 1);
      if (geometry.normals.empty()) continue;
      triangle.normals[corner] = glm::normalize(forNormals * dvec3(geometry.normals[vertex]));
    }
  }
}

void RayCaster::build(std::size_t first, std::size_t count) {
  constexpr std::size_t leafSize = 4;
  const std::span triangles = std::span(triangles_).subspan(first, count);
  Box box{.first = first, .count = count <= leafSize ? count : 0};
  for (const Triangle& triangle : triangles) {
    for (const vec3& corner : triangle.corners) {
      box.min = glm::min(box.min, corner);
      box.max = glm::max(box.max, corner);
    }
  }
  const std::size_t index = boxes_.size();
  boxes_.push_back(box);
  if (count > leafSize) {
    const vec3 extent = box.max - box.min;
    const int axis = std::ranges::max({0, 1, 2}, {}, [&](int each) { return extent[each]; });
    // A floor or wall would make every box above it as large as itself, so those are set apart.
    const auto small = std::ranges::partition(triangles, [&](const Triangle& triangle) {
      const auto& [a, b, c] = triangle.corners;
      return std::max(glm::distance(a, b), glm::distance(a, c)) > 0.5F * extent[axis];
    });
    std::size_t split = count - small.size();
    if (split == 0 || split == count) {
      split = count / 2;
      std::ranges::sort(triangles, {}, [&](const Triangle& triangle) {
        return triangle.corners[0][axis] + triangle.corners[1][axis] + triangle.corners[2][axis];
      });
    }
    build(first, split);
    build(first + split, count - split);
  }
  boxes_[index].next = boxes_.size();
}

// Möller and Trumbore 1997. The triangle is a little larger, so that no ray slips along an edge.
void RayCaster::keepIfNearer(const Ray& ray, const Triangle& triangle, Crossing& nearest) {
  constexpr float overlap = 1e-5F;
  const auto& [a, b, c] = triangle.corners;
  const vec3 across = glm::cross(ray.direction, c - a);
  const float determinant = glm::dot(b - a, across);
  if (determinant == 0) return;
  const vec3 offset = (ray.origin - a) / determinant;
  const vec3 up = glm::cross(offset, b - a);
  const float u = glm::dot(offset, across);
  const float v = glm::dot(ray.direction, up);
  const float distance = glm::dot(c - a, up);
  if (std::min({u, v, 1 - u - v}) > -overlap && distance > 0 && distance < nearest.distance) {
    nearest = {&triangle, distance, {1 - u - v, u, v}};
  }
}

RayCaster::Crossing RayCaster::search(const Ray& ray, bool anyWillDo) const {
  const vec3 inverse = 1.0F / (ray.direction + 1e-20F);
  Crossing nearest{.distance = ray.reach};
  for (std::size_t index = 0; index < boxes_.size();) {
    const Box& box = boxes_[index];
    const vec3 toMin = (box.min - ray.origin) * inverse;
    const vec3 toMax = (box.max - ray.origin) * inverse;
    const vec3 in = glm::min(toMin, toMax);
    const vec3 out = glm::max(toMin, toMax);
    const bool enters = std::max({in.x, in.y, in.z, 0.0F}) <=
                        1.00001F * std::min({out.x, out.y, out.z, nearest.distance});
    index = enters ? index + 1 : box.next;
    if (!enters) continue;
    for (const Triangle& triangle : std::span(triangles_).subspan(box.first, box.count)) {
      keepIfNearer(ray, triangle, nearest);
    }
    if (anyWillDo && nearest.triangle != nullptr) break;
  }
  return nearest;
}

std::optional<Hit> RayCaster::nearest(const Ray& ray) const {
  const auto [triangle, distance, weights] = search(ray, false);
  if (triangle == nullptr) return std::nullopt;
  const auto& [a, b, c] = triangle->corners;
  const auto facing = [](const vec3& vector, const vec3& side) {
    return glm::normalize(glm::dot(vector, side) < 0 ? -vector : vector);
  };
  const vec3 face = facing(glm::cross(b - a, c - a), -ray.direction);
  const vec3 smooth =
      mat3(triangle->normals[0], triangle->normals[1], triangle->normals[2]) * weights;
  const float rounding = 4e-6F * (glm::length(a) + glm::length(b) + glm::length(c));
  return Hit{mat3(a, b, c) * weights + face * rounding,
             smooth == vec3(0) ? face : facing(smooth, face), triangle->material};
}

}  // namespace weft::test
