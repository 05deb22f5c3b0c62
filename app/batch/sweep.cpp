#include "batch/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <map>
#include <numbers>
#include <weft/scene/deformation.hpp>

namespace weft::app {
namespace {

constexpr int poseCount = 24;

/// Calls `visit()` with the scene in poses from all over the loop, and then puts it back.
template <class Visit>
void forEachPose(Scene& scene, std::span<const ClipState> clips, double duration,
                 const Visit& visit) {
  visit();
  if (duration == 0) return;
  std::vector<ClipState> later(clips.begin(), clips.end());
  for (int pose = 0; pose <= poseCount; ++pose) {
    for (ClipState& clip : later) {
      clip.time = scene.animations[clip.clip].duration() * pose / poseCount;
      clip.loops = false;
    }
    poseScene(scene, later);
    visit();
  }
  poseScene(scene, clips);
}

/// Which cells of a box hold a vertex.
class Occupancy {
 public:
  explicit Occupancy(const Bounds& box) : box_(box) {}

  /// An instanced mesh counts as its box.
  void add(const Scene& scene, NodeId id) {
    const Node& node = scene.node(id);
    if (!node.mesh) return;
    const std::vector<Primitive>& primitives = scene.mesh(node.mesh).primitives;
    const dmat4& world = scene.worldTransform(id);
    for (std::size_t index = 0; index < primitives.size(); ++index) {
      const Geometry& geometry = *primitives[index].geometry;
      if (!node.instances.empty()) {
        const std::array<dvec3, 8> box = scene.primitiveBounds(node.mesh)[index].corners();
        const std::vector<vec3> corners(box.begin(), box.end());
        for (const mat4& instance : node.instances) add(corners, world * dmat4(instance));
      } else if (node.deforms()) {
        const Deformation deformation = Deformation::of(scene, id);
        add(deformation.apply(geometry), deformation.toWorld);
      } else {
        add(geometry.positions, world);
      }
    }
  }

  /// The middle of each such cell, relative to the box's centre.
  [[nodiscard]] std::vector<vec3> points() const {
    std::vector<vec3> points;
    for (std::uint32_t index = 0; index < cells_.size(); ++index) {
      const uvec3 cell = uvec3(index, index / side, index / (side * side)) % side;
      if (cells_[index])
        points.emplace_back((dvec3(cell) / (side - 1.0) * 2.0 - 1.0) * box_.halfExtent());
    }
    return points;
  }

 private:
  /// Half a cell is well within the margin that framing leaves.
  static constexpr std::uint32_t side = 64;

  void add(std::span<const vec3> points, const dmat4& toWorld) {
    const dvec3 toCells = (side - 1.0) / glm::max(box_.max - box_.min, 1e-300);
    for (const vec3& point : points) {
      const dvec3 place = (dvec3(toWorld * dvec4(point, 1)) - box_.min) * toCells;
      const uvec3 cell = glm::clamp(place + 0.5, 0.0, side - 1.0);
      cells_[cell.x + side * (cell.y + side * cell.z)] = true;
    }
  }

  Bounds box_;
  std::vector<bool> cells_ = std::vector<bool>(std::size_t{side} * side * side);
};

/// At each height, the circle of the point that is farthest from the Y axis.
std::vector<vec3> circlesOf(const std::vector<vec3>& points) {
  constexpr int spokes = 48;
  std::map<float, float> radii;
  for (const vec3& point : points)
    radii[point.y] = std::max(radii[point.y], std::hypot(point.x, point.z));
  std::vector<vec3> circles;
  for (const auto& [height, radius] : radii) {
    for (int spoke = 0; spoke < spokes; ++spoke) {
      const double angle = 2 * std::numbers::pi * spoke / spokes;
      circles.emplace_back(radius * std::cos(angle), height, radius * std::sin(angle));
    }
  }
  return circles;
}

Scene sceneOfPoints(std::vector<vec3> points, const dvec3& origin) {
  Scene scene;
  Geometry geometry;
  geometry.topology = Topology::Points;
  geometry.positions = std::move(points);
  scene.addNode({.transform = Transform{.translation = origin},
                 .mesh = scene.addMesh(std::move(geometry), {})});
  return scene;
}

}  // namespace

double loopDuration(const Scene& scene, std::span<const ClipState> clips) {
  double duration = 0;
  for (const ClipState& clip : clips)
    duration = std::max(duration, scene.animations[clip.clip].duration());
  return duration;
}

std::optional<Scene> sweptOutline(Scene& scene, std::span<const ClipState> clips, bool plays,
                                  bool turns) {
  const double duration = plays ? loopDuration(scene, clips) : 0;
  if (duration == 0 && !turns) return std::nullopt;
  const Bounds standing = scene.bounds();
  Bounds swept;
  forEachPose(scene, clips, duration, [&] { swept.add(scene.bounds()); });
  // Motion inside a scene, as in a room, leaves it its usual view.
  if (swept.empty() || (!turns && swept.radius() <= 1.01 * standing.radius())) return std::nullopt;
  Occupancy occupancy(swept);
  forEachPose(scene, clips, duration, [&] {
    for (const NodeId id : scene.nodes()) occupancy.add(scene, id);
  });
  return sceneOfPoints(turns ? circlesOf(occupancy.points()) : occupancy.points(), swept.center());
}

}  // namespace weft::app
