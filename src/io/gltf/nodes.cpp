#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <utility>

#include "gltf/loader.hpp"

namespace weft::gltf {
namespace {

constexpr std::size_t noNode = ~std::size_t{0};

/// Exporters round quaternions, which would otherwise scale.
glm::dquat rotationOf(const dvec4& xyzw) {
  const double length = glm::length(xyzw);
  const dvec4 unit = length > 0 ? xyzw / length : dvec4(0, 0, 0, 1);
  return {unit.w, unit.x, unit.y, unit.z};
}

Transform trsOf(const Json& node) {
  return {.translation = node["translation"].vector(dvec3(0)),
          .rotation = rotationOf(node["rotation"].vector(dvec4(0, 0, 0, 1))),
          .scale = node["scale"].vector(dvec3(1))};
}

dmat4 transformOf(const Json& node) {
  if (!node["matrix"]) return trsOf(node);
  dmat4 matrix;
  const Json numbers = node["matrix"];
  numbers.requireNumbers(16);
  for (int at = 0; at < 16; ++at) matrix[at / 4][at % 4] = numbers.at(at).number();
  return matrix;
}

Lens lensOf(const Json& camera) {
  const std::string_view type = camera["type"].text();
  const Json json = camera[type];
  Lens lens;
  if (type == "perspective") {
    lens.yFov = json["yfov"].number();
    // Exporters write 0 for a plane or a shape that they have no value for.
    if (const double zNear = json["znear"].number(); zNear > 0) lens.zNear = zNear;
    if (const double zFar = json["zfar"].number(0.0); zFar > lens.zNear) lens.zFar = zFar;
    lens.authoredAspect = std::max(json["aspectRatio"].number(0.0), 0.0);
  } else if (type == "orthographic") {
    lens.projection = Projection::Orthographic;
    lens.halfHeight = std::abs(json["ymag"].number());
    lens.zNear = json["znear"].number();
    lens.zFar = json["zfar"].number();
    lens.authoredAspect = std::abs(json["xmag"].number()) / lens.halfHeight;
  } else {
    camera["type"].fail("must be perspective or orthographic");
  }
  return lens;
}

LightType lightTypeOf(const Json& type) {
  if (type.text() == "directional") return LightType::Directional;
  if (type.text() == "point") return LightType::Point;
  if (type.text() == "spot") return LightType::Spot;
  type.fail("must be directional, point or spot");
}

/// Values outside their range move to its nearest end.
Light lightOf(const Json& json) {
  const Json spot = json["spot"];
  const float outer = std::clamp(spot["outerConeAngle"].number(Light{}.outerConeAngle), 0.0F,
                                 std::numbers::pi_v<float> / 2);
  return {.type = lightTypeOf(json["type"]),
          .color = glm::max(json["color"].vector(vec3(1)), 0.0F),
          .intensity = std::max(json["intensity"].number(1.0F), 0.0F),
          .range = std::max(json["range"].number(0.0F), 0.0F),
          .innerConeAngle = std::clamp(spot["innerConeAngle"].number(0.0F), 0.0F, outer),
          .outerConeAngle = outer};
}

std::vector<mat4> instancesOf(Loader& loader, const Json& attributes) {
  const std::vector<std::string_view> names = attributes.keys();
  if (names.empty()) return {};
  const std::size_t count = loader.accessors[attributes[names.front()]].count;
  if (count == 0) attributes.fail("have no elements");
  const auto read = [&]<class T>(std::string_view name, T fallback) {
    if (!attributes[name]) return std::vector<T>(count, fallback);
    const Accessor& accessor = loader.accessors[attributes[name]];
    if (accessor.count != count) attributes.fail("differ in their counts");
    return accessor.read<T>();
  };
  const std::vector<vec3> translations = read("TRANSLATION", vec3(0));
  const std::vector<vec4> rotations = read("ROTATION", vec4(0, 0, 0, 1));
  const std::vector<vec3> scales = read("SCALE", vec3(1));
  std::vector<mat4> instances(count);
  for (std::size_t at = 0; at < count; ++at) {
    instances[at] = Transform{translations[at], rotationOf(rotations[at]), scales[at]}.matrix();
  }
  return instances;
}

/// One for each of the mesh's morph targets: the node's own, or else the mesh's, or else 0.
std::vector<float> morphWeightsOf(Loader& loader, const Json& node) {
  const Json mesh = node["mesh"].itemOf(loader.document["meshes"]);
  const Json given = node["weights"] ? node["weights"] : mesh["weights"];
  const std::size_t count = morphTargetCount(mesh);
  std::vector<float> weights(count);
  for (std::size_t at = 0; at < std::min(count, given.size()); ++at)
    weights[at] = given.at(at).number(0.0F);
  return weights;
}

void addNode(Loader& loader, std::size_t index, std::size_t parent) {
  const Document& document = loader.document;
  const Json json = document["nodes"].at(index);
  Node node{.name = std::string(json["name"].text("")),
            .parent = parent == noNode ? NodeId{} : loader.nodes[parent],
            .transform = transformOf(json),
            .id = static_cast<std::uint32_t>(index + 1)};
  if (json["mesh"]) {
    node.mesh = meshFor(loader, json["mesh"]);
    node.morphWeights = morphWeightsOf(loader, json);
  }
  if (const Json instancing = json.extension("EXT_mesh_gpu_instancing")) {
    node.instances = instancesOf(loader, instancing["attributes"]);
  }
  if (json["camera"]) {
    const Json camera = json["camera"].itemOf(document["cameras"]);
    node.lens = lensOf(camera);
    if (node.name.empty()) node.name = camera["name"].text("");
  }
  if (const Json light = json.extension("KHR_lights_punctual")["light"]) {
    node.light = lightOf(light.itemOf(document["extensions"]["KHR_lights_punctual"]["lights"]));
  }
  try {
    loader.nodes[index] = loader.scene.addNode(std::move(node));
  } catch (const Error& error) {
    json.fail(error);
  }
  // Each of a line of ancestors may be in range while their product is not.
  const dmat4& world = loader.scene.worldTransform(loader.nodes[index]);
  for (int column = 0; column < 4; ++column) {
    if (glm::any(glm::isinf(vec4(world[column])))) {
      json.fail("has a transform to the world that does not fit 32-bit floats");
    }
  }
}

std::vector<std::size_t> parentsOf(const Json& nodes) {
  std::vector<std::size_t> parents(nodes.size(), noNode);
  for (std::size_t index = 0; index < parents.size(); ++index) {
    for (const Json& child : nodes.at(index)["children"].items()) {
      std::size_t& parent = parents[child.indexInto(nodes)];
      if (parent != noNode) child.fail(fmt::format("is already a child of nodes[{}]", parent));
      parent = index;
    }
  }
  return parents;
}

/// The nodes of the chosen scene, parents first.
std::vector<std::size_t> shownNodes(const Document& document,
                                    std::span<const std::size_t> parents) {
  const Json nodes = document["nodes"];
  std::vector<std::size_t> order;
  for (std::size_t index = 0; index < parents.size(); ++index) {
    if (parents[index] == noNode) order.push_back(index);
  }
  // No node has two parents, so this ends, and whatever it misses hangs from a cycle.
  for (std::size_t at = 0; at < order.size(); ++at) {
    for (const Json& child : nodes.at(order[at])["children"].items())
      order.push_back(child.whole());
  }
  if (order.size() != parents.size()) nodes.fail("form a cycle: one is its own ancestor");

  const Json scenes = document["scenes"];
  if (scenes.size() == 0) return order;
  const Json scene = document["scene"] ? document["scene"].itemOf(scenes) : scenes.at(0);
  std::vector<bool> shown(parents.size());
  for (const Json& root : scene["nodes"].items()) shown[root.indexInto(nodes)] = true;
  for (const std::size_t index : order) {
    if (parents[index] != noNode && shown[parents[index]]) shown[index] = true;
  }
  std::erase_if(order, [&](std::size_t index) { return !shown[index]; });
  return order;
}

}  // namespace

Transform restPoseOf(const Json& node) {
  if (!node["matrix"]) return trsOf(node);
  const dmat4 matrix = transformOf(node);
  dmat3 axes(matrix);
  dvec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
  if (glm::determinant(axes) < 0) scale.x = -scale.x;
  for (int axis = 0; axis < 3; ++axis) {
    if (scale[axis] != 0) axes[axis] /= scale[axis];
  }
  return {dvec3(matrix[3]), glm::quat_cast(axes), scale};
}

NodeTree treeOf(const Document& document) {
  const Json nodes = document["nodes"];
  NodeTree tree{.parents = parentsOf(nodes)};

  // A scene lists cameras as they were added, so they go first, in the order of the file's array.
  std::vector<std::pair<std::uint64_t, std::size_t>> shown;
  for (const std::size_t index : shownNodes(document, tree.parents)) {
    shown.emplace_back(nodes.at(index)["camera"].whole(noNode), index);
  }
  std::ranges::sort(shown);

  std::vector<bool> listed(nodes.size());
  for (const auto& [camera, index] : shown) {
    const auto first = std::ssize(tree.order);
    for (std::size_t at = index; at != noNode && !listed[at]; at = tree.parents[at]) {
      tree.order.push_back(at);
      listed[at] = true;
    }
    std::reverse(tree.order.begin() + first, tree.order.end());
  }
  return tree;
}

void addNodes(Loader& loader, const NodeTree& tree) {
  loader.nodes.resize(tree.parents.size());
  for (const std::size_t index : tree.order) addNode(loader, index, tree.parents[index]);
}

}  // namespace weft::gltf
