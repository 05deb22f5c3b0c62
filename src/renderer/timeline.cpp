#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/gtc/quaternion.hpp>
#include <utility>
#include <weft/renderer/timeline.hpp>

namespace weft {
namespace {

void require(bool holds, std::string_view member, std::string_view rule) {
  if (holds) return;
  throw Error(ErrorCode::InvalidArgument, fmt::format("'{}' must {}", member, rule),
              {.resource = std::string(member)});
}

template <class T>
void requireSame(T given, T expected, std::string_view member) {
  if (given == expected) return;
  throw Error(
      ErrorCode::InvalidArgument,
      fmt::format("the state's '{}' is {}, and the timeline's is {}", member, given, expected),
      {.resource = std::string(member), .remedy = "drop the state, or make it anew"});
}

bool isPositive(double value) {
  return std::isfinite(value) && value > 0;
}

bool isRadiance(vec3 value) {
  return std::isfinite(value.r + value.g + value.b) && std::min({value.r, value.g, value.b}) >= 0;
}

bool isPose(const Transform& pose) {
  const dvec3 sum = glm::abs(pose.translation) + glm::abs(pose.scale);
  return std::isfinite(static_cast<float>(sum.x + sum.y + sum.z)) &&
         isPositive(glm::length(pose.rotation));
}

const Node& nodeOf(const Scene& scene, NodeId id, std::string_view member) {
  if (scene.contains(id)) return scene.node(id);
  throw Error(ErrorCode::StaleHandle, fmt::format("'{}' names a node that the scene lacks", member),
              {.resource = std::string(member), .remedy = "leave out the nodes that were removed"});
}

void check(const LightState& light, const Scene& scene, double scale) {
  const std::optional<Light>& own = nodeOf(scene, light.node, "lights").light;
  require(own.has_value(), "lights", "name nodes that have a light");
  const bool isDirectional = own && own->type == LightType::Directional;
  require(isDirectional == (light.unit == LightUnit::Lux), "unit",
          "be Lux for a directional light, and Candela for any other");
  require(isRadiance(light.color) && isRadiance(vec3(static_cast<float>(light.intensity * scale))),
          "lights", "be finite, and not negative");
}

template <class Entry, class NodeOf>
void sortByNode(std::vector<Entry>& entries, std::string_view member, const NodeOf& nodeOfEntry) {
  const auto indexOf = [&](const Entry& entry) { return std::invoke(nodeOfEntry, entry).index; };
  std::ranges::sort(entries, {}, indexOf);
  require(std::ranges::adjacent_find(entries, {}, indexOf) == entries.end(), member,
          "name each node once");
}

/// Visits two sorted lists node by node: the node's first entry, and then each list's or null.
template <class Entry, class NodeOf, class Visit>
void forEachPair(const std::vector<Entry>& earlier, const std::vector<Entry>& later,
                 const NodeOf& nodeOfEntry, const Visit& visit) {
  const auto keyOf = [&](const std::vector<Entry>& list, std::size_t at) {
    const NodeId node = at < list.size() ? std::invoke(nodeOfEntry, list[at]) : NodeId();
    return std::pair(node.index, node.generation);
  };
  for (std::size_t first = 0, second = 0; first < earlier.size() || second < later.size();) {
    const auto order = keyOf(earlier, first) <=> keyOf(later, second);
    const Entry& either = std::is_lteq(order) ? earlier[first] : later[second];
    const Entry* before = std::is_lteq(order) ? &earlier[first++] : nullptr;
    const Entry* after = std::is_gteq(order) ? &later[second++] : nullptr;
    visit(either, before, after);
  }
}

/// Unlike glm::mix, it leaves what does not change exactly as it is.
template <class T, class Share>
T lerp(const T& from, const T& to, Share share) {
  return from + (to - from) * share;
}

Transform between(const Transform& from, const Transform& to, double share) {
  return {
      lerp(from.translation, to.translation, share),
      from.rotation == to.rotation ? from.rotation : glm::slerp(from.rotation, to.rotation, share),
      lerp(from.scale, to.scale, share)};
}

}  // namespace

Timeline::Timeline(Scene& scene, const TimelineDesc& desc) : scene_(&scene), desc_(desc) {
  require(isPositive(desc.metresPerUnit), "metresPerUnit", "be finite and above 0");
  require(desc.maxAge >= 0, "maxAge", "not be negative");
  setLighting(desc.lighting);
}

void Timeline::push(SimulationState state) {
  requireSame(state.version, desc_.version, "version");
  requireSame(state.metresPerUnit, desc_.metresPerUnit, "metresPerUnit");
  requireSame(state.originEpoch, scene_->originEpoch(), "originEpoch");
  require(std::isfinite(state.time), "time", "be finite");
  if (!steps_.empty() && state.time <= steps_.back().time) {
    throw Error(ErrorCode::StaleHandle,
                fmt::format("the state is of {} s, and the last was of {} s", state.time,
                            steps_.back().time),
                {.resource = "time", .remedy = "push states in order, or restart the timeline"});
  }
  require(isRadiance(state.environment.value_or(vec3(0))), "environment",
          "be finite, and not negative");
  for (const LightState& light : state.lights) check(light, *scene_, desc_.lighting.scale);
  sortByNode(state.lights, "lights", &LightState::node);
  sortByNode(state.bodies, "bodies", &BodyState::node);

  Step step{state.time, scene_->origin(), {}, std::move(state.lights), state.environment};
  step.bodies.reserve(state.bodies.size());
  for (BodyState& body : state.bodies) {
    body.pose.translation *= desc_.metresPerUnit;
    require(isPose(body.pose), "bodies", "have finite poses, with rotations that are not zero");
    body.pose.rotation = glm::normalize(body.pose.rotation);
    step.bodies.push_back({body, nodeOf(*scene_, body.node, "bodies").parent});
  }
  steps_.push_back(std::move(step));

  // A simulation may go on while nothing is shown.
  constexpr std::size_t mostSteps = 256;
  if (steps_.size() <= mostSteps) return;
  steps_.pop_front();
  overflowed_ = true;
}

FrameState Timeline::present(double time) {
  const bool isCovered = !steps_.empty() && std::isfinite(time) &&
                         time >= steps_.front().time - desc_.maxAge &&
                         time <= steps_.back().time + desc_.maxAge;
  if (!isCovered) {
    throw Error(ErrorCode::StaleHandle,
                fmt::format("no state is within {} s of {} s", desc_.maxAge, time),
                {.resource = "time", .remedy = "push the states around that time first"});
  }
  while (steps_.size() > 1 && steps_[1].time <= time) {
    steps_.pop_front();
    breakMotion(steps_.front(), false);
  }
  const Step& earlier = steps_.front();
  const Step& later = steps_[steps_.size() > 1 ? 1 : 0];
  if (std::exchange(overflowed_, false)) breakMotion(earlier, true);
  const double share = later.time > earlier.time
                           ? std::max((time - earlier.time) / (later.time - earlier.time), 0.0)
                           : 0;
  poseBodies(earlier, later, share);
  setLights(earlier, later, share);
  return {.scene = *scene_,
          .time = time,
          .solverVersion = desc_.version,
          .lighting = desc_.lighting,
          .originEpoch = scene_->originEpoch()};
}

void Timeline::restart(std::uint32_t version) {
  require(version != desc_.version, "version", "change, so that earlier states can be told apart");
  desc_.version = version;
  steps_.clear();
}

void Timeline::setLighting(const LightingConversion& lighting) {
  require(isPositive(lighting.scale), "lighting", "have a scale that is finite and above 0");
  require(lighting == desc_.lighting || lighting.version != desc_.lighting.version, "lighting",
          "have a new version for a new scale");
  desc_.lighting = lighting;
}

std::optional<Transform> Timeline::poseOf(const Step& step, const Body* body) const {
  if (body == nullptr || !scene_->contains(body->state.node) ||
      scene_->node(body->state.node).parent != body->parent) {
    return std::nullopt;
  }
  Transform pose = body->state.pose;
  if (!body->parent) pose.translation += step.origin - scene_->origin();
  return pose;
}

void Timeline::poseBodies(const Step& earlier, const Step& later, double share) {
  const auto nodeOfBody = [](const Body& body) { return body.state.node; };
  forEachPair(earlier.bodies, later.bodies, nodeOfBody,
              [&](const Body& body, const Body* before, const Body* after) {
                const NodeId node = body.state.node;
                const std::optional<Transform> from = poseOf(earlier, before);
                const std::optional<Transform> to = poseOf(later, after);
                if (from) {
                  // It waits where it was for the time of a teleport, and never crosses the space
                  // between.
                  const dmat4 pose =
                      to && !after->state.teleported ? between(*from, *to, share) : *from;
                  if (pose != scene_->node(node).transform) scene_->setTransform(node, pose);
                } else if (to && to->matrix() != scene_->node(node).transform) {
                  scene_->teleport(node, *to);
                }
              });
}

void Timeline::setLights(const Step& earlier, const Step& later, double share) {
  const auto part = static_cast<float>(share);
  forEachPair(
      earlier.lights, later.lights, &LightState::node,
      [&](const LightState& from, const LightState*, const LightState* after) {
        const NodeId id = from.node;
        const LightState& to = after != nullptr ? *after : from;
        std::optional<Light> light = scene_->contains(id) ? scene_->node(id).light : std::nullopt;
        const vec3 color = lerp(from.color, to.color, part);
        const auto intensity =
            static_cast<float>(lerp(from.intensity, to.intensity, part) * desc_.lighting.scale);
        if (!light || (light->color == color && light->intensity == intensity)) return;
        light->color = color;
        light->intensity = intensity;
        Node node = scene_->node(id);
        node.light = light;
        scene_->setNode(id, std::move(node));
      });
  if (!earlier.environment) return;
  const vec3 radiance =
      lerp(*earlier.environment, later.environment.value_or(*earlier.environment), part);
  scene_->environment.radiance = dvec3(radiance) * desc_.lighting.scale;
}

void Timeline::breakMotion(const Step& step, bool ofAll) {
  for (const Body& body : step.bodies) {
    if (!ofAll && !body.state.teleported) continue;
    if (const std::optional<Transform> pose = poseOf(step, &body))
      scene_->teleport(body.state.node, *pose);
  }
}

}  // namespace weft
