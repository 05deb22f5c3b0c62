#include "batch/scene_changes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <weft/core/text.hpp>

namespace weft::app {
namespace {

dmat4 changed(dmat4 matrix, const NodeChange& change) {
  matrix = change.matrix.value_or(matrix);
  if (change.translation) matrix[3] = dvec4(*change.translation, 1);
  if (!change.rotation && !change.scale) return matrix;
  dmat3 axes(matrix);
  dvec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
  if (glm::determinant(axes) < 0) scale.x = -scale.x;
  for (int axis = 0; axis < 3; ++axis) {
    axes[axis] = scale[axis] != 0 ? axes[axis] / scale[axis] : dmat3(1)[axis];
  }
  return Transform{.translation = matrix[3],
                   .rotation = change.rotation.value_or(glm::normalize(glm::quat_cast(axes))),
                   .scale = change.scale.value_or(scale)};
}

[[noreturn]] void refuseNode(const Scene& scene, const std::string& wanted, bool asLight) {
  std::vector<std::string_view> names;
  for (const NodeId id : scene.nodes()) {
    const Node& node = scene.node(id);
    if (!node.name.empty() && (node.light || !asLight)) names.push_back(node.name);
  }
  throw UsageError(fmt::format(
      "{} '{}'{}{}", asLight ? "lights: there is no light's node" : "nodes: there is no node",
      wanted,
      names.empty() ? "" : fmt::format("; the nearest name is '{}'", nearestWord(wanted, names)),
      asLight ? "; give a type to add a light" : ""));
}

/// Only its joints place a skinned mesh, so moving its node does nothing unless they are below it.
void checkMovable(const Scene& scene, NodeId id) {
  const Node& node = scene.node(id);
  if (!node.skin || node.skin->joints.empty()) return;
  NodeId root = node.skin->joints.front();
  while (root != id && scene.node(root).parent) root = scene.node(root).parent;
  if (root == id) return;
  throw UsageError(
      fmt::format("nodes: '{}' is skinned, so only its joints place it; move node {} '{}'",
                  node.name, scene.node(root).id - 1, scene.node(root).name));
}

}  // namespace

void SceneChanges::pose(std::span<const ClipState> clips, std::vector<ClipState> before) {
  if (scene_.animations.empty()) return;
  reversals_.emplace_back([this, before = std::move(before)] { poseScene(scene_, before); });
  poseScene(scene_, clips);
}

void SceneChanges::chooseVariant(const std::string& name) {
  const auto variant = std::ranges::find(scene_.variants, name, &SceneVariant::name);
  if (variant != scene_.variants.end()) {
    for (const SceneVariant::Choice& choice : variant->choices) {
      reversals_.emplace_back(
          [this, id = choice.mesh, mesh = scene_.mesh(choice.mesh)] { scene_.setMesh(id, mesh); });
    }
  }
  applyVariant(scene_, name);
}

void SceneChanges::apply(const NodeChange& change) {
  const std::vector<NodeId> ids = findNodes(change.name);
  if (ids.empty()) refuseNode(scene_, change.name, false);
  for (const NodeId id : ids) {
    if (change.matrix || change.translation || change.rotation || change.scale)
      checkMovable(scene_, id);
    move(id, changed(scene_.node(id).transform, change));
    if (change.weights) {
      Node node = scene_.node(id);
      node.morphWeights = *change.weights;
      replace(id, std::move(node));
    }
    if (!change.visible) hide(id);
  }
}

void SceneChanges::apply(const MaterialChange& change) {
  for (const MaterialId id : findMaterials(scene_, change.name, "materials")) {
    Material material = scene_.material(id);
    reversals_.emplace_back([this, id, material] { scene_.setMaterial(id, material); });
    material.baseColor = {change.baseColor.value_or(material.baseColor),
                          change.alpha.value_or(material.baseColor.a)};
    material.metallic = change.metallic.value_or(material.metallic);
    material.roughness = change.roughness.value_or(material.roughness);
    material.emissive = change.emissive.value_or(material.emissive);
    scene_.setMaterial(id, std::move(material));
  }
}

void SceneChanges::apply(const LightChange& change) {
  std::vector<NodeId> ids = findNodes(change.name);
  std::erase_if(ids, [&](NodeId id) { return !scene_.node(id).light; });
  if (ids.empty() && !change.type) refuseNode(scene_, change.name, true);
  if (ids.empty()) {
    // It is never seen, and an ID above the file's would move the instance IDs up.
    const NodeId added = scene_.addNode({.name = change.name, .light = Light(), .id = 1});
    reversals_.emplace_back([this, added] { scene_.removeNode(added); });
    ids.push_back(added);
  }
  for (const NodeId id : ids) changeLight(id, change);
}

void SceneChanges::undo() {
  for (; !reversals_.empty(); reversals_.pop_back()) reversals_.back()();
}

std::vector<NodeId> SceneChanges::findNodes(const std::string& wanted) {
  if (byIndex_.empty()) {
    for (const NodeId id : scene_.nodes()) {
      const Node& node = scene_.node(id);
      byName_.emplace(node.name, id);
      byIndex_.emplace(std::to_string(node.id - 1), id);
      children_.emplace(node.parent.index, id);
    }
  }
  std::vector<NodeId> ids;
  for (auto [entry, end] = byName_.equal_range(wanted); entry != end; ++entry)
    ids.push_back(entry->second);
  if (ids.empty() && byIndex_.contains(wanted)) ids.push_back(byIndex_.at(wanted));
  return ids;
}

void SceneChanges::replace(NodeId id, Node node) {
  reversals_.emplace_back([this, id, before = scene_.node(id)] { scene_.setNode(id, before); });
  scene_.setNode(id, std::move(node));
}

void SceneChanges::move(NodeId id, const dmat4& transform) {
  reversals_.emplace_back(
      [this, id, before = scene_.node(id).transform] { scene_.setTransform(id, before); });
  scene_.setTransform(id, transform);
}

void SceneChanges::hide(NodeId root) {
  for (std::vector<NodeId> due{root}; !due.empty();) {
    const NodeId id = due.back();
    due.pop_back();
    Node node = scene_.node(id);
    node.mesh = {};
    node.light.reset();
    replace(id, std::move(node));
    for (auto [child, end] = children_.equal_range(id.index); child != end; ++child)
      due.push_back(child->second);
  }
}

void SceneChanges::changeLight(NodeId id, const LightChange& change) {
  Node node = scene_.node(id);
  Light light = node.light.value_or(Light());
  light.type = change.type.value_or(light.type);
  light.color = change.color.value_or(light.color);
  light.intensity = change.intensity.value_or(light.intensity);
  light.range = change.range.value_or(light.range);
  if (change.cone) {
    light.innerConeAngle = static_cast<float>(change.cone->x);
    light.outerConeAngle = static_cast<float>(change.cone->y);
  }
  node.light = light;
  if (change.position || change.direction) {
    dmat4 world = scene_.worldTransform(id);
    const dvec3 position = change.position.value_or(world[3]);
    if (change.direction == dvec3(0)) throw UsageError("lights: a direction cannot be zero");
    if (change.direction) world = Camera::lookAt(dvec3(0), *change.direction).transform;
    world[3] = dvec4(position, 1);
    node.transform = node.parent ? glm::inverse(scene_.worldTransform(node.parent)) * world : world;
  }
  replace(id, std::move(node));
}

}  // namespace weft::app
