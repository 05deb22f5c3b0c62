#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <unordered_map>
#include <weft/scene/framing.hpp>

#include "placements.hpp"

namespace weft {
namespace {

/// The share of the picture's width or height that the scene spans.
constexpr double fill = 0.92;
/// A geometry with several times as many triangles is judged by a sample of them.
constexpr std::size_t mostFaces = 250'000;

std::vector<vec3> drawnVertices(const Geometry& geometry) {
  std::vector<bool> seen(geometry.positions.size());
  std::vector<vec3> points;
  for (std::size_t corner = 0; corner < geometry.cornerCount(); ++corner) {
    const std::uint32_t vertex = geometry.vertexAt(corner);
    if (!seen[vertex]) points.push_back(geometry.positions[vertex]);
    seen[vertex] = true;
  }
  return points;
}

std::vector<vec3> cornersOf(const Bounds& box) {
  std::vector<vec3> corners;
  for (const double x : {box.min.x, box.max.x}) {
    for (const double y : {box.min.y, box.max.y}) {
      for (const double z : {box.min.z, box.max.z}) corners.emplace_back(x, y, z);
    }
  }
  return corners;
}

/// The points that a picture of a scene must hold: its vertices, except that in a large scene a
/// geometry that is drawn many times counts as its box.
class Outline {
 public:
  explicit Outline(const Scene& scene) : scene_(&scene), deformed_(deformedPoints(scene)) {
    std::size_t total = 0;
    forEachPlacement(scene, [&](MeshId mesh, const dmat4&) {
      const std::vector<Primitive>& primitives = scene.mesh(mesh).primitives;
      for (std::size_t i = 0; i < primitives.size(); ++i) {
        Shape& shape = shapes_[primitives[i].geometry.get()];
        shape.box = scene.primitiveBounds(mesh)[i];
        ++shape.uses;
        total += primitives[i].geometry->positions.size();
      }
    });
    for (auto& [geometry, shape] : shapes_) {
      shape.points = drawnVertices(*geometry);
      shape.boxed = total > 2'000'000 && shape.uses > 8 && shape.points.size() > 8;
      if (shape.boxed) shape.points = cornersOf(shape.box);
    }
  }

  template <class Visit>
  void forEachPoint(const dmat4& fromWorld, const Visit& visit) const {
    for (const dvec3& point : deformed_) visit(dvec3(fromWorld * dvec4(point, 1)));
    forEachPlacement(*scene_, [&](MeshId mesh, const dmat4& toWorld) {
      const dmat4 transform = fromWorld * toWorld;
      for (const Primitive& primitive : scene_->mesh(mesh).primitives) {
        for (const vec3& point : shapes_.at(primitive.geometry.get()).points) {
          visit(dvec3(transform * dvec4(point, 1)));
        }
      }
    });
  }

  /// Calls `visit(centre, area)` for each triangle, with its area as a vector out of its front.
  template <class Visit>
  void forEachFace(const Visit& visit) const {
    forEachPlacement(*scene_, [&](MeshId mesh, const dmat4& toWorld) {
      const double half = glm::determinant(dmat3(toWorld)) < 0 ? -0.5 : 0.5;
      for (const Primitive& primitive : scene_->mesh(mesh).primitives) {
        const Geometry& geometry = *primitive.geometry;
        if (geometry.topology != Topology::Triangles || shapes_.at(&geometry).boxed) continue;
        const auto at = [&](std::size_t corner) {
          return dvec3(toWorld * dvec4(geometry.positions[geometry.vertexAt(corner)], 1));
        };
        // An odd step takes both triangles of a grid's cells.
        const std::size_t step = (geometry.cornerCount() / 3 / mostFaces) | 1U;
        for (std::size_t corner = 0; corner + 2 < geometry.cornerCount(); corner += 3 * step) {
          const dvec3 a = at(corner);
          const dvec3 b = at(corner + 1);
          const dvec3 c = at(corner + 2);
          visit((a + b + c) / 3.0, half * static_cast<double>(step) * glm::cross(b - a, c - a));
        }
      }
    });
  }

 private:
  struct Shape {
    Bounds box;
    std::size_t uses = 0;
    bool boxed = false;
    std::vector<vec3> points;
  };

  const Scene* scene_;
  std::vector<dvec3> deformed_;
  std::unordered_map<const Geometry*, Shape> shapes_;
};

/// From the scene towards the camera.
dvec3 viewpointFor(const dvec3& extent) {
  // Scenes are made to be seen from +Z, so a shallow one there need not be as thin as the others.
  if (extent.z < 0.2 * std::max(extent.x, extent.y) &&
      extent.z <= 0.6 * std::min(extent.x, extent.y)) {
    return {0, 0, 1};
  }
  if (extent.x < 0.15 * std::min(extent.y, extent.z)) return {1, 0, 0};
  if (extent.y < 0.15 * std::min(extent.x, extent.z)) return {0.25, 1.1, 1};
  return {0.5, 0.35, 1};
}

/// For each axis, 1 if the scene is best seen from its positive side, or else -1.
dvec3 openSides(const Outline& outline, const Bounds& box) {
  dvec3 facing(0);
  // Area times its place along x, and area: of all faces, and of their parts that face along x.
  dvec2 all(0);
  dvec2 walls(0);
  outline.forEachFace([&](const dvec3& centre, const dvec3& area) {
    const dvec2 place(centre.x - box.center().x, 1);
    facing += area;
    all += glm::length(area) * place;
    walls += std::abs(area.x) * place;
  });
  const double total = all.y;
  const double wallOffset = walls.x / walls.y - all.x / all.y;
  // A sheet shows its front, and a room that has one side wall is seen from the other side.
  dvec3 sides = glm::mix(dvec3(1), dvec3(-1), glm::lessThan(facing, dvec3(-0.5 * total)));
  const bool isSheet = std::abs(facing.x) > 0.5 * total;
  if (!isSheet && walls.y > 0.2 * total && wallOffset > 0.1 * box.halfExtent().x) sides.x = -1;
  return sides;
}

/// The points that two opposite sides of a view pyramid touch as they close in on the scene.
struct Contacts {
  dvec3 low{0};
  dvec3 high{0};
  double lowReach = -std::numeric_limits<double>::infinity();
  double highReach = -std::numeric_limits<double>::infinity();

  void add(const dvec3& point, int axis, double slope) {
    if (const double reach = slope * point.z - point[axis]; reach > lowReach) {
      lowReach = reach;
      low = point;
    }
    if (const double reach = slope * point.z + point[axis]; reach > highReach) {
      highReach = reach;
      high = point;
    }
  }
};

/// The nearest eye, no nearer than `minZ`, whose pyramid of these slopes holds the points evenly.
dvec3 fitEye(const Outline& outline, const dmat4& toView, dvec2 slopes, double minZ) {
  dvec3 eye(0, 0, minZ);
  // The first round settles the distance. Where there is room to spare, the others narrow the
  // pyramid onto the scene, so that it is centred in perspective too.
  for (int round = 0; round < 3; ++round) {
    std::array<Contacts, 2> sides;
    outline.forEachPoint(toView, [&](const dvec3& point) {
      sides[0].add(point, 0, slopes.x);
      sides[1].add(point, 1, slopes.y);
    });
    for (int axis = 0; round == 0 && axis < 2; ++axis) {
      const Contacts& side = sides.at(axis);
      eye.z = std::max(eye.z, (side.lowReach + side.highReach) / (2 * slopes[axis]));
    }
    for (int axis = 0; axis < 2; ++axis) {
      const Contacts& side = sides.at(axis);
      slopes[axis] = (side.high[axis] - side.low[axis]) / (2 * eye.z - side.high.z - side.low.z);
      eye[axis] = side.high[axis] - slopes[axis] * (eye.z - side.high.z);
    }
  }
  return eye;
}

}  // namespace

Camera framingCamera(const Scene& scene, double aspect, double yFov) {
  const dmat4 projection = Lens{.yFov = yFov}.matrix(aspect);
  const Outline outline(scene);
  Bounds box;
  outline.forEachPoint(dmat4(1), [&](const dvec3& point) { box.add(point); });
  if (box.empty()) box.add(dvec3(0));

  const dvec3 viewpoint = viewpointFor(box.halfExtent()) * openSides(outline, box);
  Camera camera = Camera::lookAt(viewpoint, dvec3(0), {.yFov = yFov});
  const dmat3 toWorld = camera.orientation();
  dvec3 eye(0, 0, std::max(1.0, 1e-9 * glm::length(box.center())));
  if (const double radius = box.radius(); radius > 0) {
    dmat4 toView(glm::transpose(toWorld));
    toView[3] = toView * dvec4(-box.center(), 1);
    double nearest = -radius;
    outline.forEachPoint(toView, [&](const dvec3& point) { nearest = std::max(nearest, point.z); });
    camera.lens.zNear = 0.01 * radius;
    eye = fitEye(outline, toView, fill / dvec2(projection[0][0], projection[1][1]),
                 nearest + 2 * camera.lens.zNear);
  }
  camera.transform[3] = dvec4(box.center() + toWorld * eye, 1);
  return camera;
}

Camera defaultCamera(const Scene& scene, double aspect) {
  const std::vector<NodeId> cameras = scene.cameras();
  return cameras.empty() ? framingCamera(scene, aspect) : scene.camera(cameras.front());
}

}  // namespace weft
