#include <fmt/core.h>

#include <algorithm>

#include "gltf/loader.hpp"

namespace weft::gltf {
namespace {

std::shared_ptr<const Skin> readSkin(Loader& loader, const Json& json) {
  Skin skin;
  for (const Json& joint : json["joints"].items()) {
    skin.joints.push_back(loader.nodes[joint.indexInto(loader.document["nodes"])]);
    if (!skin.joints.back()) joint.fail("is not in the scene that shows the skin");
  }
  if (skin.joints.empty()) json["joints"].fail("is empty");
  if (const Json matrices = json["inverseBindMatrices"]) {
    skin.inverseBindMatrices = loader.accessors[matrices].read<mat4>();
    if (skin.inverseBindMatrices.size() < skin.joints.size())
      matrices.fail("are fewer than the joints");
    skin.inverseBindMatrices.resize(skin.joints.size());
  }
  return std::make_shared<const Skin>(std::move(skin));
}

std::size_t jointsNeededBy(const Mesh& mesh) {
  std::size_t needed = 0;
  for (const Primitive& primitive : mesh.primitives) {
    for (const Influence& influence : primitive.geometry->influences) {
      if (influence.weight != 0) needed = std::max(needed, std::size_t{influence.joint} + 1);
    }
  }
  return needed;
}

Interpolation interpolationOf(const Json& json) {
  const std::string_view name = json.text("LINEAR");
  if (name == "LINEAR") return Interpolation::Linear;
  if (name == "STEP") return Interpolation::Step;
  if (name == "CUBICSPLINE") return Interpolation::CubicSpline;
  json.fail("must be LINEAR, STEP or CUBICSPLINE");
}

Track readTrack(Loader& loader, const Json& sampler, std::size_t width) {
  Track track{interpolationOf(sampler["interpolation"]),
              loader.accessors[sampler["input"]].read<float>()};
  if (!std::ranges::is_sorted(track.times)) sampler["input"].fail("has times that go backwards");
  const Accessor& output = loader.accessors[sampler["output"]];
  const std::size_t expected =
      track.times.size() * width * (track.interpolation == Interpolation::CubicSpline ? 3 : 1);
  if (output.count * output.components != expected) {
    sampler["output"].fail(fmt::format("has {} numbers, and its keys need {}",
                                       output.count * output.components, expected));
  }
  track.values.resize(expected);
  output.readFloats(track.values.data(), output.components, {});
  return track;
}

AnimationClip readClip(Loader& loader, const Json& json) {
  const Json nodes = loader.document["nodes"];
  std::map<std::size_t, NodeAnimation> animated;
  for (const Json& channel : json["channels"].items()) {
    const Json target = channel["target"];
    // A channel without a node belongs to an extension.
    if (!target["node"]) continue;
    const std::size_t index = target["node"].indexInto(nodes);
    const NodeId id = loader.nodes[index];
    if (!id) continue;
    const std::vector<float>& weights = loader.scene.node(id).morphWeights;
    NodeAnimation& node =
        animated.try_emplace(index, NodeAnimation{id, restPoseOf(nodes.at(index)), weights})
            .first->second;
    const Json sampler = channel["sampler"].itemOf(json["samplers"]);
    const std::string_view path = target["path"].text();
    if (path == "translation") node.translation = readTrack(loader, sampler, 3);
    if (path == "rotation") node.rotation = readTrack(loader, sampler, 4);
    if (path == "scale") node.scale = readTrack(loader, sampler, 3);
    if (path == "weights" && !weights.empty())
      node.weights = readTrack(loader, sampler, weights.size());
  }
  AnimationClip clip{std::string(json["name"].text(""))};
  for (auto& [index, node] : animated) clip.nodes.push_back(std::move(node));
  return clip;
}

}  // namespace

void addSkins(Loader& loader) {
  const Json skins = loader.document["skins"];
  std::map<std::size_t, std::shared_ptr<const Skin>> read;
  std::map<std::uint32_t, std::size_t> jointsNeeded;
  for (std::size_t index = 0; index < loader.nodes.size(); ++index) {
    const Json reference = loader.document["nodes"].at(index)["skin"];
    if (!reference || !loader.nodes[index] || !loader.scene.node(loader.nodes[index]).mesh)
      continue;
    std::shared_ptr<const Skin>& skin = read[reference.indexInto(skins)];
    if (!skin) skin = readSkin(loader, reference.itemOf(skins));

    Node node = loader.scene.node(loader.nodes[index]);
    const auto [needed, isNew] = jointsNeeded.try_emplace(node.mesh.index);
    if (isNew) needed->second = jointsNeededBy(loader.scene.mesh(node.mesh));
    if (needed->second > skin->joints.size()) {
      reference.fail(
          fmt::format("has {} joints, and the mesh needs {}", skin->joints.size(), needed->second));
    }
    node.skin = skin;
    loader.scene.setNode(loader.nodes[index], std::move(node));
  }
}

void addAnimations(Loader& loader) {
  for (const Json& json : loader.document["animations"].items()) {
    loader.scene.animations.push_back(readClip(loader, json));
  }
}

}  // namespace weft::gltf
