#include "records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace weft::renderer {
namespace {

/// Whether the lens has changed by more than a zoom does from one frame to the next.
bool jumps(const Lens& before, const Lens& now) {
  const double zoom = now.matrix(1)[1].y / before.matrix(1)[1].y;
  return before.projection != now.projection || std::max(zoom, 1 / zoom) > 1.25;
}

void addLightingChange(const LightingConversion& before, const LightingConversion& now,
                       ResetList& list) {
  if (before == now) return;
  if (before.version == now.version) {
    throw Error(ErrorCode::InvalidArgument,
                fmt::format("lighting conversion {} had the scale {}, and now has {}", now.version,
                            before.scale, now.scale),
                {.resource = "lighting", .remedy = "give each scale a version of its own"});
  }
  list.add({.cause = ResetCause::RadianceBasis, .factor = now.scale / before.scale});
}

/// The nodes whose velocity is wrong for a view that has missed an instant, since it spans only
/// the last. Nothing if the scene no longer knows.
std::optional<std::vector<NodeId>> movedSince(const FrozenFrame& frame, const ViewState& before) {
  const Scene& scene = frame.state.scene;
  const auto changed = scene.nodeTable().log.since(before.nodeRevision);
  if (!changed) return std::nullopt;
  std::vector<NodeId> nodes;
  for (const std::uint32_t index : *changed) {
    if (const NodeId node = scene.nodeAt(index); node && scene.node(node).mesh)
      nodes.push_back(node);
  }
  if (changed->empty()) return nodes;
  for (const NodeId node : scene.nodes()) {
    if (scene.node(node).skin) nodes.push_back(node);
  }
  return nodes;
}

void addBrokenMotion(const FrozenFrame& frame, const ViewState& before, ResetList& list) {
  const std::uint64_t instant = frame.gpuScene.instant();
  if (before.instant == instant) return;
  ResetRegion region;
  if (before.instant + 1 != instant) {
    std::optional<std::vector<NodeId>> moved = movedSince(frame, before);
    if (!moved) {
      list.add({ResetCause::BrokenMotion});
      return;
    }
    region.nodes = std::move(*moved);
  }
  // The readers' own tests of depth find most of what has gone, so a few boxes will do. One around
  // a cloud of instances would cover far more than has changed.
  constexpr std::size_t mostBoxes = 32;
  for (const MotionBreak& broken : frame.gpuScene.motionBreaks()) {
    const bool exists = frame.state.scene.contains(broken.node);
    if (exists) region.nodes.push_back(broken.node);
    const bool isCloud = exists && frame.state.scene.node(broken.node).instances.size() > 1;
    if (!broken.vacated.empty() && !isCloud && region.boxes.size() < mostBoxes)
      region.boxes.push_back(broken.vacated);
  }
  if (!region.empty()) list.add({ResetCause::BrokenMotion}, std::move(region));
}

ResetList findResets(const FrozenFrame& frame, const ViewState& before, const ViewState& now) {
  ResetList list;
  if (before.deviceGeneration != now.deviceGeneration) {
    list.add({ResetCause::DeviceLoss});
  } else if (before.scene != now.scene) {
    list.add({ResetCause::SceneLoad});
  } else {
    if (before.solverVersion != now.solverVersion) list.add({ResetCause::SolverReset});
    if (jumps(before.camera.lens, now.camera.lens)) list.add({ResetCause::ProjectionJump});
    addLightingChange(before.lighting, now.lighting, list);
    addBrokenMotion(frame, before, list);
  }
  return list;
}

/// Glass and blended surfaces have no ID on screen, so their boxes stand for them.
void addTransparentBoxes(const Scene& scene, ResetRegion& region) {
  for (const NodeId id : region.nodes) {
    if (!scene.contains(id) || !scene.node(id).mesh) continue;
    const Node& node = scene.node(id);
    const std::vector<Primitive>& primitives = scene.mesh(node.mesh).primitives;
    Bounds own;
    for (std::size_t at = 0; at < primitives.size(); ++at) {
      const Material& material = scene.material(primitives[at].material);
      if (material.alphaMode == AlphaMode::Blend || material.transmission.factor > 0 ||
          primitives[at].geometry->topology != Topology::Triangles) {
        own.add(scene.primitiveBounds(node.mesh)[at]);
      }
    }
    if (own.empty()) continue;
    Bounds all = node.instances.empty() ? own : Bounds();
    for (const mat4& instance : node.instances) all.add(own.transformed(instance));
    region.boxes.push_back(all.transformed(scene.worldTransform(id)));
  }
}

}  // namespace

ViewState ViewState::of(const FrozenFrame& frame, const Camera& camera, Size size,
                        const Device& device) {
  const FrameState& state = frame.state;
  return {.camera = camera,
          .origin = frame.origin,
          .size = size,
          .time = state.time,
          .preExposure = frame.preExposure,
          .scene = state.scene.identity(),
          .instant = frame.gpuScene.instant(),
          .nodeRevision = frame.nodeRevision,
          .solverVersion = state.solverVersion,
          .lighting = state.lighting,
          .deviceGeneration = device.generation()};
}

void ResetList::add(Reset reset, ResetRegion region) {
  if (!region.empty() && !reset.policy) reset.policy = ResetPolicy::RejectRegion;
  if (region.empty() == (reset.policy == ResetPolicy::RejectRegion)) {
    throw Error(ErrorCode::InvalidArgument, "a reset has a region if, and only if, it rejects one",
                {.remedy = "leave its policy unset"});
  }
  if (!std::isfinite(reset.factor) || reset.factor <= 0) {
    throw Error(ErrorCode::InvalidArgument, "a reset's factor must be finite and above 0");
  }
  if (const Texture& mask = region.mask) {
    const TexelKind kind = infoOf(mask.format()).kind;
    if (!includes(mask.usage(), Usage::Sampled) || mask.shape().depth > 0 ||
        mask.shape().layers > 1 || kind == TexelKind::Uint || kind == TexelKind::Depth) {
      throw Error(ErrorCode::InvalidArgument,
                  "a reset's mask must be a 2D colour texture to sample");
    }
  }
  if (!region.empty()) {
    const bool geometric = !reset.history.empty() || reaches(reset.cause, HistoryKind::Occlusion);
    regions.push_back({std::move(region), geometric});
  }
  resets.push_back(std::move(reset));
}

SealedView seal(const FrozenFrame& frame, const ViewState& current,
                const std::optional<ViewState>& previous, const ResetList& requested) {
  SealedView sealed{.current = current,
                    .previous = current,
                    .requestedResets = requested.resets.size(),
                    .requestedRegions = requested.regions.size()};
  ResetList& list = sealed.resets;
  if (std::ranges::count(requested.resets, Reset{ResetCause::Restart}) != 0) {
    list.add({ResetCause::Restart});
    return sealed;
  }
  if (previous) list = findResets(frame, *previous, current);
  list.resets.insert(list.resets.end(), requested.resets.begin(), requested.resets.end());
  for (const RejectedRegion& rejected : requested.regions) {
    addTransparentBoxes(frame.state.scene, list.regions.emplace_back(rejected).region);
  }

  const std::optional<Reset> ofAll = outcomeOf(list.resets, {}, {.masked = true, .converts = true});
  if (!previous || (ofAll && ofAll->policy == ResetPolicy::Reseed)) return sealed;
  sealed.followsCut = false;
  sealed.previous = *previous;
  sealed.previous.camera.transform[3] += dvec4(previous->origin - current.origin, 0);
  sealed.previous.origin = current.origin;
  return sealed;
}

}  // namespace weft::renderer
