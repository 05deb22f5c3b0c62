#include "batch/sweep.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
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

std::vector<vec3> cornersOf(const Bounds& box, const dvec3& origin = dvec3(0)) {
  std::vector<vec3> corners;
  for (unsigned corner = 0; corner < 8; ++corner) {
    const glm::bvec3 high((corner & 1U) != 0, (corner & 2U) != 0, (corner & 4U) != 0);
    corners.emplace_back(glm::mix(box.min, box.max, high) - origin);
  }
  return corners;
}

/// The greatest distance from a box's vertical axis, in each of its horizontal slices.
class Profile {
 public:
  explicit Profile(const Bounds& box) : box_(box) {}

  /// An instanced mesh counts as its box.
  void add(const Scene& scene, NodeId id) {
    const Node& node = scene.node(id);
    if (!node.mesh) return;
    const std::vector<Primitive>& primitives = scene.mesh(node.mesh).primitives;
    const dmat4& world = scene.worldTransform(id);
    for (std::size_t index = 0; index < primitives.size(); ++index) {
      const Geometry& geometry = *primitives[index].geometry;
      if (!node.instances.empty()) {
        const std::vector<vec3> corners = cornersOf(scene.primitiveBounds(node.mesh)[index]);
        for (const mat4& instance : node.instances) add(corners, world * dmat4(instance));
      } else if (node.deforms()) {
        const Deformation deformation = Deformation::of(scene, id);
        add(deformation.apply(geometry), deformation.toWorld);
      } else {
        add(geometry.positions, world);
      }
    }
  }

  /// A ring above and below each slice, relative to the box's centre.
  [[nodiscard]] std::vector<vec3> rings() const {
    constexpr int spokes = 48;
    std::vector<vec3> points;
    for (int level = 0; level <= slices; ++level) {
      const double radius =
          std::max(radii_.at(std::max(level - 1, 0)), radii_.at(std::min(level, slices - 1)));
      const double height = box_.halfExtent().y * (2.0 * level / slices - 1);
      for (int spoke = 0; spoke < spokes; ++spoke) {
        const double angle = 2 * std::numbers::pi * spoke / spokes;
        points.emplace_back(radius * std::cos(angle), height, radius * std::sin(angle));
      }
    }
    return points;
  }

 private:
  static constexpr int slices = 32;

  void add(std::span<const vec3> points, const dmat4& toWorld) {
    const dvec3 center = box_.center();
    const double height = std::max(box_.max.y - box_.min.y, 1e-300);
    for (const vec3& local : points) {
      const dvec3 point = toWorld * dvec4(local, 1);
      const double slice = std::clamp((point.y - box_.min.y) / height * slices, 0.0, slices - 1.0);
      double& radius = radii_.at(static_cast<std::size_t>(slice));
      radius = std::max(radius, glm::length(dvec2(point.x - center.x, point.z - center.z)));
    }
  }

  Bounds box_;
  std::array<double, slices> radii_{};
};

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
  if (swept.empty()) return std::nullopt;
  if (!turns) {
    // Motion inside a scene, as in a room, leaves it its usual view.
    if (swept.radius() <= 1.01 * standing.radius()) return std::nullopt;
    return sceneOfPoints(cornersOf(swept, swept.center()), swept.center());
  }
  Profile profile(swept);
  forEachPose(scene, clips, duration, [&] {
    for (const NodeId id : scene.nodes()) profile.add(scene, id);
  });
  return sceneOfPoints(profile.rings(), swept.center());
}

}  // namespace weft::app
