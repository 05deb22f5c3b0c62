#include <algorithm>
#include <array>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <utility>
#include <weft/scene/scene.hpp>

#include "checks.hpp"

namespace weft {
namespace {

using glm::dquat;
using Weights = std::vector<double>;

constexpr std::array tracks{&NodeAnimation::translation, &NodeAnimation::rotation,
                            &NodeAnimation::scale, &NodeAnimation::weights};

/// Where a time lies among a track's keys.
class Cursor {
 public:
  Cursor(const Track& track, std::size_t width, double time)
      : width_(width), isSpline_(track.interpolation == Interpolation::CubicSpline) {
    const std::size_t stride = isSpline_ ? 3 * width : width;
    require(track.values.size() == track.times.size() * stride, "animation track", {},
            "it needs a value for each component of each key");
    // Keys are floats: 0.1 has reached a key at 0.1F, although that is a little later.
    const auto passed = static_cast<std::size_t>(
        std::ranges::upper_bound(track.times, static_cast<float>(time)) - track.times.begin());
    const std::size_t before = std::max<std::size_t>(passed, 1) - 1;
    const std::size_t after = std::min(passed, track.times.size() - 1);
    span_ = double{track.times[after]} - track.times[before];
    if (span_ > 0 && track.interpolation != Interpolation::Step)
      t_ = std::max((time - track.times[before]) / span_, 0.0);
    from_ = track.values.data() + before * stride + (isSpline_ ? width : 0);
    to_ = track.values.data() + after * stride + (isSpline_ ? width : 0);
  }

  [[nodiscard]] double component(std::size_t index) const {
    const double step = double{to_[index]} - from_[index];
    if (!isSpline_) return from_[index] + step * t_;
    return from_[index] + step * t_ * t_ * (3 - 2 * t_) +
           span_ * t_ * (1 - t_) * ((1 - t_) * from_[width_ + index] - t_ * (to_ - width_)[index]);
  }

  void read(dvec3& vector) const { vector = {component(0), component(1), component(2)}; }
  void read(Weights& weights) const {
    for (std::size_t index = 0; index < width_; ++index) weights[index] = component(index);
  }
  void read(dquat& rotation) const;

 private:
  std::size_t width_;
  bool isSpline_;
  double span_ = 0;
  double t_ = 0;
  const float* from_;
  const float* to_;
};

dvec3 mixed(const dvec3& from, const dvec3& to, double share) {
  return from + (to - from) * share;
}

Weights mixed(Weights from, const Weights& to, double share) {
  from.resize(to.size());
  for (std::size_t index = 0; index < to.size(); ++index)
    from[index] = std::lerp(from[index], to[index], share);
  return from;
}

/// The shorter way round, at an even pace. It takes half the trigonometry of glm::slerp.
dquat mixed(const dquat& from, const dquat& to, double share) {
  const dquat start = glm::normalize(from);
  const double along = glm::dot(start, to);
  const dquat across = to - start * along;
  const double length = glm::length(across);
  if (length == 0) return start;
  const double angle = share * std::atan(length / along);
  return start * std::cos(angle) + across * (std::sin(angle) / length);
}

void Cursor::read(dquat& rotation) const {
  const auto at = [](const float* key) { return dquat(key[3], key[0], key[1], key[2]); };
  rotation = isSpline_ ? dquat(component(3), component(0), component(1), component(2))
                       : mixed(at(from_), at(to_), t_);
}

/// A running weighted mean of one property.
template <class Value>
class Blend {
 public:
  void add(const Track& track, const ClipState& state, Value value, std::size_t width) {
    if (track.times.empty()) return;
    isAnimated_ = true;
    if (state.weight <= 0) return;
    Cursor(track, width, state.time).read(value);
    add(value, state.weight);
  }

  /// By any clip, whether it plays or not.
  [[nodiscard]] bool isAnimated() const { return isAnimated_; }
  const Value& completedBy(const Value& rest) {
    if (weight_ < 1) add(rest, 1 - weight_);
    return mean_;
  }

 private:
  void add(const Value& value, double share) {
    mean_ = weight_ == 0 ? value : mixed(mean_, value, share / (weight_ + share));
    weight_ += share;
  }

  Value mean_{};
  double weight_ = 0;
  bool isAnimated_ = false;
};

/// What one clip state does to one node.
struct Part {
  static constexpr std::uint32_t none = ~0U;

  const NodeAnimation* animation;
  std::uint32_t state;
  std::uint32_t next;  ///< Of the same node.
};

/// Mostly the first track tells, without a look at all the others for the clip's duration.
bool lastsUntil(const AnimationClip& clip, float time) {
  return std::ranges::any_of(clip.nodes, [&](const NodeAnimation& node) {
    return std::ranges::any_of(tracks, [&](const auto track) {
      return !(node.*track).times.empty() && (node.*track).times.back() >= time;
    });
  });
}

/// With times inside their clips, and followed by a weightless state for each other clip.
std::vector<ClipState> statesOfAllClips(const Scene& scene, std::span<const ClipState> states) {
  std::vector<ClipState> all(states.begin(), states.end());
  std::vector<bool> plays(scene.animations.size());
  for (ClipState& state : all) {
    require(state.clip < plays.size() && std::isfinite(state.time + state.weight), "clip state", {},
            "it needs one of the scene's clips, and a finite time and weight");
    plays[state.clip] = true;
    const AnimationClip& clip = scene.animations[state.clip];
    if (!state.loops || (state.time >= 0 && lastsUntil(clip, static_cast<float>(state.time))))
      continue;
    if (const double duration = clip.duration(); duration > 0)
      state.time -= duration * std::floor(state.time / duration);
  }
  for (std::size_t clip = 0; clip < plays.size(); ++clip) {
    if (!plays[clip]) all.push_back({.clip = clip, .weight = 0});
  }
  return all;
}

template <class T>
void prefetch(const T& object) {
  constexpr std::size_t cacheLine = 64;
  const std::span bytes = std::as_bytes(std::span(&object, 1));
  for (std::size_t at = 0; at < bytes.size(); at += cacheLine) __builtin_prefetch(&bytes[at]);
  __builtin_prefetch(&bytes.back());
}

void prefetchTargetAndKeys(const Scene& scene, const NodeAnimation& node) {
  prefetch(scene.node(node.node).transform);
  for (const auto member : tracks) {
    const Track& track = node.*member;
    if (track.times.empty()) continue;
    __builtin_prefetch(track.times.data());
    __builtin_prefetch(&track.times.back());
    __builtin_prefetch(track.values.data());
  }
}

void poseNode(Scene& scene, std::span<const ClipState> states, std::span<const Part> parts,
              std::uint32_t first) {
  const NodeAnimation& own = *parts[first].animation;
  const Weights restWeights(own.restWeights.begin(), own.restWeights.end());
  Blend<dvec3> translation;
  Blend<dquat> rotation;
  Blend<dvec3> scale;
  Blend<Weights> weights;
  for (std::uint32_t at = first; at != Part::none; at = parts[at].next) {
    const NodeAnimation& node = *parts[at].animation;
    const ClipState& state = states[parts[at].state];
    translation.add(node.translation, state, {}, 3);
    rotation.add(node.rotation, state, {}, 4);
    scale.add(node.scale, state, {}, 3);
    weights.add(node.weights, state, Weights(node.restWeights.size()), node.restWeights.size());
  }
  if (translation.isAnimated() || rotation.isAnimated() || scale.isAnimated()) {
    Transform pose{translation.completedBy(own.rest.translation),
                   rotation.completedBy(own.rest.rotation), scale.completedBy(own.rest.scale)};
    if (scene.originEpoch() > 0 && !scene.node(own.node).parent) pose.translation -= scene.origin();
    scene.setTransform(own.node, pose);
  }
  if (weights.isAnimated()) {
    const Weights& mean = weights.completedBy(restWeights);
    scene.setMorphWeights(own.node, {mean.begin(), mean.end()});
  }
}

}  // namespace

double AnimationClip::duration() const {
  float last = 0;
  for (const NodeAnimation& node : nodes) {
    for (const auto track : tracks) {
      if (!(node.*track).times.empty()) last = std::max(last, (node.*track).times.back());
    }
  }
  return last;
}

void poseScene(Scene& scene, std::span<const ClipState> states) {
  const std::vector<ClipState> all = statesOfAllClips(scene, states);
  std::size_t count = 0;
  for (const ClipState& state : all) count += scene.animations[state.clip].nodes.size();

  // Going backwards leaves each node's parts in the order of the states.
  std::vector<Part> parts;
  parts.reserve(count);
  std::vector<std::uint32_t> firstParts;
  for (auto state = static_cast<std::uint32_t>(all.size()); state-- > 0;) {
    for (const NodeAnimation& node : scene.animations[all[state].clip].nodes) {
      if (!scene.contains(node.node)) continue;
      if (node.node.index >= firstParts.size()) firstParts.resize(node.node.index + 1, Part::none);
      const auto index = static_cast<std::uint32_t>(parts.size());
      parts.push_back({&node, state, std::exchange(firstParts[node.node.index], index)});
    }
  }
  std::erase(firstParts, Part::none);
  // Each node's data is scattered over the heap, so it is fetched some nodes ahead.
  constexpr std::size_t lead = 6;
  for (std::size_t at = 0; at < firstParts.size(); ++at) {
    if (at + 2 * lead < firstParts.size()) {
      prefetch(*parts[firstParts[at + 2 * lead]].animation);
      prefetchTargetAndKeys(scene, *parts[firstParts[at + lead]].animation);
    }
    poseNode(scene, all, parts, firstParts[at]);
  }
}

void poseScene(Scene& scene, const ClipState& state) {
  poseScene(scene, {&state, 1});
}

}  // namespace weft
