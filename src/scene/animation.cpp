#include <algorithm>
#include <array>
#include <glm/gtc/quaternion.hpp>
#include <unordered_map>
#include <weft/scene/scene.hpp>

#include "checks.hpp"

namespace weft {
namespace {

using Values = std::vector<double>;

constexpr std::array properties{&NodeAnimation::translation, &NodeAnimation::rotation,
                                &NodeAnimation::scale, &NodeAnimation::weights};
constexpr std::size_t rotationProperty = 1;

glm::dquat quaternionOf(std::span<const double> xyzw) {
  return glm::normalize(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

void assign(Values& values, const glm::dquat& rotation) {
  values = {rotation.x, rotation.y, rotation.z, rotation.w};
}

void restOf(const NodeAnimation& node, std::size_t property, Values& values) {
  const dvec3& vector = property == 0 ? node.rest.translation : node.rest.scale;
  if (property == rotationProperty) {
    assign(values, node.rest.rotation);
  } else if (properties.at(property) == &NodeAnimation::weights) {
    values.assign(node.restWeights.begin(), node.restWeights.end());
  } else {
    values = {vector.x, vector.y, vector.z};
  }
}

/// Replaces `values`, whose length says how many components the property has.
void sample(const Track& track, double time, bool isRotation, Values& values) {
  const std::size_t width = values.size();
  const bool isSpline = track.interpolation == Interpolation::CubicSpline;
  const std::size_t stride = isSpline ? 3 * width : width;
  require(track.values.size() == track.times.size() * stride, "animation track", {},
          "it needs a value for each component of each key");
  // Keys are floats: 0.1 has reached a key at 0.1F, although that is a little later.
  const auto passed = static_cast<std::size_t>(
      std::ranges::upper_bound(track.times, static_cast<float>(time)) - track.times.begin());
  const std::size_t before = std::max<std::size_t>(passed, 1) - 1;
  const std::size_t after = std::min(passed, track.times.size() - 1);
  const double span = double{track.times[after]} - track.times[before];
  const double t = span > 0 && track.interpolation != Interpolation::Step
                       ? std::max((time - track.times[before]) / span, 0.0)
                       : 0;
  const float* from = track.values.data() + before * stride + (isSpline ? width : 0);
  const float* to = track.values.data() + after * stride + (isSpline ? width : 0);

  if (isRotation && !isSpline) {
    const auto at = [](const float* key) {
      return quaternionOf(std::array<double, 4>{key[0], key[1], key[2], key[3]});
    };
    assign(values, glm::slerp(at(from), at(to), t));
    return;
  }
  for (std::size_t index = 0; index < width; ++index) {
    values[index] =
        std::lerp(double{from[index]}, double{to[index]}, isSpline ? t * t * (3 - 2 * t) : t);
    if (isSpline)
      values[index] +=
          span * t * (1 - t) * ((1 - t) * from[width + index] - t * (to - width)[index]);
  }
  if (isRotation) assign(values, quaternionOf(values));
}

/// A running weighted mean of one property.
struct Blend {
  Values mean;
  double weight = 0;

  void add(const Values& values, double share, bool isRotation) {
    if (share <= 0) return;
    weight += share;
    if (mean.size() != values.size()) {
      mean = values;
    } else if (isRotation) {
      assign(mean, glm::slerp(quaternionOf(mean), quaternionOf(values), share / weight));
    } else {
      for (std::size_t index = 0; index < mean.size(); ++index)
        mean[index] = std::lerp(mean[index], values[index], share / weight);
    }
  }
};

struct NodeBlend {
  const NodeAnimation* first = nullptr;
  bool movesNode = false;
  bool morphs = false;
  std::array<Blend, properties.size()> blends{};
};

using NodeBlends = std::unordered_map<std::uint32_t, NodeBlend>;

NodeBlends findAnimatedNodes(const Scene& scene) {
  NodeBlends nodes;
  for (const AnimationClip& clip : scene.animations) {
    for (const NodeAnimation& node : clip.nodes) {
      if (!scene.contains(node.node)) continue;
      NodeBlend& blend = nodes.try_emplace(node.node.index, NodeBlend{&node}).first->second;
      blend.morphs = blend.morphs || !node.weights.times.empty();
      blend.movesNode =
          blend.movesNode ||
          node.translation.times.size() + node.rotation.times.size() + node.scale.times.size() > 0;
    }
  }
  return nodes;
}

void addClip(const Scene& scene, const ClipState& state, NodeBlends& nodes) {
  require(state.clip < scene.animations.size() && std::isfinite(state.time + state.weight),
          "clip state", {}, "it needs one of the scene's clips, and a finite time and weight");
  const AnimationClip& clip = scene.animations[state.clip];
  const double duration = clip.duration();
  const bool wraps =
      state.loops && duration > 0 && (state.time < 0 || static_cast<float>(state.time) > duration);
  const double time =
      wraps ? state.time - duration * std::floor(state.time / duration) : state.time;
  Values values;
  for (const NodeAnimation& node : clip.nodes) {
    if (!scene.contains(node.node)) continue;
    for (std::size_t property = 0; property < properties.size(); ++property) {
      const Track& track = node.*properties.at(property);
      if (track.times.empty()) continue;
      restOf(node, property, values);
      sample(track, time, property == rotationProperty, values);
      nodes.at(node.node.index)
          .blends.at(property)
          .add(values, state.weight, property == rotationProperty);
    }
  }
}

}  // namespace

double AnimationClip::duration() const {
  float last = 0;
  for (const NodeAnimation& node : nodes) {
    for (const auto property : properties) {
      if (!(node.*property).times.empty()) last = std::max(last, (node.*property).times.back());
    }
  }
  return last;
}

void poseScene(Scene& scene, std::span<const ClipState> states) {
  NodeBlends nodes = findAnimatedNodes(scene);
  for (const ClipState& state : states) addClip(scene, state, nodes);

  Values rest;
  for (auto& [index, node] : nodes) {
    for (std::size_t property = 0; property < properties.size(); ++property) {
      Blend& blend = node.blends.at(property);
      restOf(*node.first, property, rest);
      blend.add(rest, 1 - blend.weight, property == rotationProperty);
    }
    const auto& [translation, rotation, scale, weights] = node.blends;
    const auto vectorOf = [](const Values& xyz) { return dvec3(xyz[0], xyz[1], xyz[2]); };
    if (node.movesNode) {
      const dvec3 origin = scene.node(node.first->node).parent ? dvec3(0) : scene.origin();
      scene.setTransform(node.first->node,
                         Transform{vectorOf(translation.mean) - origin, quaternionOf(rotation.mean),
                                   vectorOf(scale.mean)});
    }
    if (node.morphs)
      scene.setMorphWeights(node.first->node, {weights.mean.begin(), weights.mean.end()});
  }
}

void poseScene(Scene& scene, const ClipState& state) {
  poseScene(scene, {&state, 1});
}

}  // namespace weft
