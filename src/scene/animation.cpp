#include <algorithm>
#include <array>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <utility>
#include <weft/core/parallel.hpp>
#include <weft/scene/scene.hpp>

#include "checks.hpp"
#include "hierarchy.hpp"
#include "validation.hpp"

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

/// The shorter way round, at an even pace. The two ends' weights, sin(tθ) / sin(θ), are power
/// series in cos(θ) - 1, which need no trigonometry and end soon for neighbouring keys (Eberly
/// 2011, "A Fast and Accurate Algorithm for Computing SLERP").
dquat mixed(const dquat& from, const dquat& to, double share) {
  constexpr std::size_t mostTerms = 40;
  static constexpr auto divisors = [] {
    std::array<double, mostTerms> inverses{};
    for (double n = 1; double& inverse : inverses) {
      inverse = 1 / (n * (2 * n + 1));
      ++n;
    }
    return inverses;
  }();
  const dquat start = glm::normalize(from);
  const dquat end = glm::normalize(to);
  const double cosine = glm::dot(start, end);
  const dvec2 shares(1 - share, share);
  dvec2 term = shares;
  dvec2 weights = shares;
  for (double n = 1; const double divisor : divisors) {
    term *= (shares * shares - n * n) * (divisor * (std::abs(cosine) - 1));
    weights += term;
    if (term.x + term.y < 1e-13) break;
    ++n;
  }
  return start * weights.x + end * std::copysign(weights.y, cosine);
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
  std::uint32_t node;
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

/// `progress` is a guess at how far through its keys each track is.
void prefetchTargetAndKeys(const Hierarchy& nodes, const NodeAnimation& node, double progress) {
  prefetch(nodes.node(node.node.index).transform);
  for (const auto member : tracks) {
    const Track& track = node.*member;
    if (track.values.empty()) continue;
    __builtin_prefetch(track.times.data());
    __builtin_prefetch(track.times.data() + track.times.size());
    const float* key =
        track.values.data() +
        static_cast<std::size_t>(progress * static_cast<double>(track.values.size() - 1));
    __builtin_prefetch(key);
    __builtin_prefetch(std::min(key + 7, &track.values.back()));
  }
}

/// The parts of all clips, by the node that they move.
class Cast {
 public:
  Cast(const Scene& scene, const Hierarchy& nodes, std::vector<ClipState> states)
      : states_(std::move(states)) {
    std::size_t count = 0;
    for (const ClipState& state : states_) count += scene.animations[state.clip].nodes.size();
    parts_.reserve(count);
    // Going backwards leaves each node's parts in the order of the states.
    for (auto state = static_cast<std::uint32_t>(states_.size()); state-- > 0;) {
      const std::vector<NodeAnimation>& animated = scene.animations[states_[state].clip].nodes;
      for (const NodeAnimation& node : animated) {
        __builtin_prefetch(&node + std::min<std::ptrdiff_t>(32, &animated.back() - &node));
        const std::uint32_t index = node.node.index;
        if (!node.node || nodes.idAt(index) != node.node) continue;
        if (index >= firstParts_.size())
          firstParts_.resize(std::min(2 * index + 1, nodes.size()), Part::none);
        const auto place = static_cast<std::uint32_t>(parts_.size());
        parts_.push_back({&node, index, state, std::exchange(firstParts_[index], place)});
      }
    }
    std::erase(firstParts_, Part::none);
  }

  [[nodiscard]] std::size_t size() const { return firstParts_.size(); }
  [[nodiscard]] const Part& operator[](std::size_t member) const {
    return parts_[firstParts_[member]];
  }

  /// From 0 to 1, through the first track of the member's first part.
  [[nodiscard]] double progressOf(std::size_t member) const {
    const Part& part = (*this)[member];
    for (const auto track : tracks) {
      const std::vector<float>& times = (part.animation->*track).times;
      if (!times.empty() && times.back() > 0)
        return std::clamp(states_[part.state].time / times.back(), 0.0, 1.0);
    }
    return 0;
  }

  /// Calls `visit(const NodeAnimation&, const ClipState&)`.
  template <class Visit>
  void forEachPart(std::size_t member, const Visit& visit) const {
    for (std::uint32_t at = firstParts_[member]; at != Part::none; at = parts_[at].next)
      visit(*parts_[at].animation, states_[parts_[at].state]);
  }

 private:
  std::vector<ClipState> states_;
  std::vector<Part> parts_;
  std::vector<std::uint32_t> firstParts_;
};

/// What is left to do for a node, on the caller's thread.
struct Due {
  bool moved = false;
  bool morphs = false;
};

/// `origin` is what root nodes are moved back by. It writes only the node's own transform.
Due poseTransform(Hierarchy& nodes, const Cast& cast, std::size_t member, const dvec3& origin) {
  Due due;
  Blend<dvec3> translation;
  Blend<dquat> rotation;
  Blend<dvec3> scale;
  cast.forEachPart(member, [&](const NodeAnimation& node, const ClipState& state) {
    translation.add(node.translation, state, {}, 3);
    rotation.add(node.rotation, state, {}, 4);
    scale.add(node.scale, state, {}, 3);
    due.morphs = due.morphs || !node.weights.times.empty();
  });
  if (!translation.isAnimated() && !rotation.isAnimated() && !scale.isAnimated()) return due;

  const Transform& rest = cast[member].animation->rest;
  const Node& node = nodes.node(cast[member].node);
  Transform pose{translation.completedBy(rest.translation), rotation.completedBy(rest.rotation),
                 scale.completedBy(rest.scale)};
  if (origin != dvec3(0) && !node.parent) pose.translation -= origin;
  const dmat4 matrix = pose.matrix();
  if (!allFinite(matrix)) validateTransform(matrix, node.name);
  due.moved = nodes.storeTransform(cast[member].node, matrix);
  return due;
}

void poseMorphs(Scene& scene, const Cast& cast, std::size_t member) {
  Blend<Weights> weights;
  cast.forEachPart(member, [&](const NodeAnimation& node, const ClipState& state) {
    weights.add(node.weights, state, Weights(node.restWeights.size()), node.restWeights.size());
  });
  const NodeAnimation& own = *cast[member].animation;
  const Weights& mean = weights.completedBy({own.restWeights.begin(), own.restWeights.end()});
  scene.setMorphWeights(own.node, {mean.begin(), mean.end()});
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
  Hierarchy& nodes = scene.hierarchy();
  const Cast cast(scene, nodes, statesOfAllClips(scene, states));
  const dvec3 origin = scene.origin();
  std::vector<Due> dues(cast.size());
  const auto markMoved = [&] {
    for (std::size_t member = 0; member < cast.size(); ++member) {
      if (dues[member].moved) nodes.markStale(cast[member].node);
    }
  };
  try {
    constexpr std::size_t length = 256;
    forEachRunInParallel(cast.size(), length, [&](std::size_t first, std::size_t end) {
      // Each node's data is scattered over the heap, so it is fetched some nodes ahead.
      constexpr std::size_t lead = 6;
      const double progress = cast.progressOf(first);
      for (std::size_t member = first; member < end; ++member) {
        if (member + 2 * lead < end) prefetch(*cast[member + 2 * lead].animation);
        if (member + lead < end)
          prefetchTargetAndKeys(nodes, *cast[member + lead].animation, progress);
        dues[member] = poseTransform(nodes, cast, member, origin);
      }
    });
  } catch (...) {
    markMoved();
    throw;
  }
  markMoved();
  for (std::size_t member = 0; member < cast.size(); ++member) {
    if (dues[member].morphs) poseMorphs(scene, cast, member);
  }
}

void poseScene(Scene& scene, const ClipState& state) {
  poseScene(scene, {&state, 1});
}

}  // namespace weft
