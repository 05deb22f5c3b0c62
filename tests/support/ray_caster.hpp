#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>
#include <weft/scene/scene.hpp>

namespace weft::test {

struct Ray {
  vec3 origin{0};
  vec3 direction{0, 0, -1};  ///< Of unit length.
  float reach = std::numeric_limits<float>::infinity();
};

struct Hit {
  /// Just off the surface on the side that was hit, so that rays can leave from it.
  vec3 position{0};
  vec3 normal{0};  ///< Interpolated, and on that side.
  const Material* material = nullptr;
};

/// A scene's triangles in a bounding volume hierarchy. The scene must outlive it.
class RayCaster {
 public:
  explicit RayCaster(const Scene& scene);

  [[nodiscard]] std::optional<Hit> nearest(const Ray& ray) const;
  [[nodiscard]] bool isBlocked(const Ray& ray) const {
    return search(ray, true).triangle != nullptr;
  }

 private:
  struct Triangle {
    std::array<vec3, 3> corners{};
    std::array<vec3, 3> normals{};  ///< Zero if it is shaded flat.
    const Material* material = nullptr;
  };

  /// In depth-first order. An inner box has no triangles of its own.
  struct Box {
    vec3 min{std::numeric_limits<float>::infinity()};
    vec3 max{-std::numeric_limits<float>::infinity()};
    std::size_t first = 0;
    std::size_t count = 0;
    std::size_t next = 0;  ///< The first box that is not inside this one.
  };

  struct Crossing {
    const Triangle* triangle = nullptr;
    float distance = 0;
    vec3 weights{0};  ///< Of the corners.
  };

  void add(const Geometry& geometry, const Material& material, const dmat4& transform);
  void build(std::size_t first, std::size_t count);
  [[nodiscard]] Crossing search(const Ray& ray, bool anyWillDo) const;
  static void keepIfNearer(const Ray& ray, const Triangle& triangle, Crossing& nearest);

  std::vector<Triangle> triangles_;
  std::vector<Box> boxes_;
};

}  // namespace weft::test
