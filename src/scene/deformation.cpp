#include <glm/common.hpp>
#include <glm/matrix.hpp>
#include <weft/scene/deformation.hpp>

#include "checks.hpp"
#include "placements.hpp"

namespace weft {

Deformation Deformation::of(const Scene& scene, NodeId node) {
  const Node& own = scene.node(node);
  const dmat4& world = scene.worldTransform(node);
  if (!own.skin) return {world, {mat4(1)}, own.morphWeights};

  const Skin& skin = *own.skin;
  for (const NodeId joint : skin.joints) {
    require(scene.contains(joint), "node", own.name, "the joints of its skin must not be removed");
  }
  // A skin ignores its node's transform, except that a mirrored one turns the winding round.
  Deformation result{.morphWeights = own.morphWeights};
  result.toWorld[0].x = glm::determinant(world) < 0 ? -1 : 1;
  result.toWorld[3] = scene.worldTransform(skin.joints.front())[3];
  const auto fromWorld = [&](dmat4 transform) {
    transform[3] -= dvec4(dvec3(result.toWorld[3]), 0);
    for (int column = 0; column < 4; ++column) transform[column].x *= result.toWorld[0].x;
    return mat4(transform);
  };
  result.joints.reserve(skin.joints.size() + 1);
  for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
    const mat4 posed = fromWorld(scene.poseAt(skin.joints[joint].index).world);
    result.joints.push_back(
        skin.inverseBindMatrices.empty() ? posed : posed * skin.inverseBindMatrices[joint]);
  }
  result.joints.push_back(fromWorld(world));
  return result;
}

void Deformation::findInfluences(const Geometry& geometry, std::uint32_t vertex,
                                 std::vector<Influence>& found) const {
  const auto unskinned = static_cast<std::uint32_t>(joints.size() - 1);
  const std::size_t count = unskinned == 0 ? 0 : geometry.influencesForEachVertex();
  found.clear();
  float sum = 0;
  for (const Influence& influence : std::span(geometry.influences).subspan(vertex * count, count)) {
    if (influence.weight == 0) continue;
    require(influence.joint < unskinned, "geometry", {},
            "it must name only joints that its skin has");
    sum += found.emplace_back(influence).weight;
  }
  for (Influence& influence : found) influence.weight /= sum;
  if (found.empty()) found.push_back({unskinned, 1});
}

std::vector<vec3> Deformation::apply(const Geometry& geometry) const {
  std::vector<vec3> positions = geometry.positions;
  for (std::size_t target = 0; target < std::min(morphWeights.size(), geometry.morphTargets.size());
       ++target) {
    const std::vector<vec3>& offsets = geometry.morphTargets[target].positions;
    for (std::size_t vertex = 0; vertex < offsets.size(); ++vertex)
      positions[vertex] += morphWeights[target] * offsets[vertex];
  }
  std::vector<Influence> influences;
  for (std::uint32_t vertex = 0; vertex < positions.size(); ++vertex) {
    findInfluences(geometry, vertex, influences);
    vec4 sum(0);
    for (const auto& [joint, weight] : influences)
      sum += weight * (joints[joint] * vec4(positions[vertex], 1));
    positions[vertex] = sum;
  }
  return positions;
}

std::vector<dvec3> deformedPoints(const Scene& scene) {
  std::vector<dvec3> points;
  for (const NodeId id : scene.nodes()) {
    const Node& node = scene.node(id);
    if (!node.deforms()) continue;
    const Deformation deformation = Deformation::of(scene, id);
    for (const Primitive& primitive : scene.mesh(node.mesh).primitives) {
      const std::vector<vec3> bent = deformation.apply(*primitive.geometry);
      if (node.instances.empty()) {
        for (const vec3& position : bent)
          points.emplace_back(deformation.toWorld * dvec4(position, 1));
        continue;
      }
      // Each instance counts as its box, so that the list stays short.
      Bounds box;
      for (const vec3& position : bent) box.add(dvec3(position));
      if (box.empty()) continue;
      for (const mat4& instance : node.instances) {
        const dmat4 toWorld = deformation.toWorld * dmat4(instance);
        for (const dvec3& corner : box.corners()) points.emplace_back(toWorld * dvec4(corner, 1));
      }
    }
  }
  return points;
}

}  // namespace weft
