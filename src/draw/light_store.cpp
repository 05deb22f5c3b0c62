#include "light_store.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <utility>

namespace weft::draw {
namespace {

// These two are as in weft/lights.wgsl.

struct LightRecord {
  vec3 position;
  float inverseRangeSquared;
  vec3 intensity;
  float coneScale;
  vec3 direction;
  float coneOffset;
};

struct LightInfo {
  vec3 offset;
  std::uint32_t directionalCount;
  std::uint32_t count;
};

LightRecord recordOf(const PlacedLight& placed, const dvec3& origin) {
  const Light& light = placed.light;
  LightRecord record{placed.position - origin,
                     light.range > 0 ? 1 / (light.range * light.range) : 0,
                     light.color * light.intensity,
                     0,
                     placed.direction,
                     1};
  if (light.type == LightType::Spot) {
    const float outer = std::cos(light.outerConeAngle);
    record.coneScale = 1 / std::max(std::cos(light.innerConeAngle) - outer, 0.001F);
    record.coneOffset = -outer * record.coneScale;
  }
  return record;
}

/// Orders points along a Z curve through the box, so that a run of lights is close together.
std::uint32_t mortonCode(const dvec3& point, const Bounds& box) {
  constexpr std::uint32_t bits = 10;
  const dvec3 size = box.max - box.min;
  const uvec3 cell((point - box.min) *
                   (((1U << bits) - 1) / std::max({size.x, size.y, size.z, 1e-30})));
  std::uint32_t code = 0;
  for (std::uint32_t bit = 0; bit < bits; ++bit) {
    const uvec3 digit = (cell >> bit) & 1U;
    code |= (digit.x | (digit.y << 1U) | (digit.z << 2U)) << (3 * bit);
  }
  return code;
}

}  // namespace

void LightStore::updateNode(const Scene& scene, std::uint32_t index) {
  const NodeId id = scene.nodeAt(index);
  const std::optional<Light> light = id ? scene.node(id).light : std::nullopt;
  if (!light) {
    changed_ = byNode_.erase(index) != 0 || changed_;
    return;
  }
  const dmat4& world = scene.worldTransform(id);
  const dvec3 axis(-world[2]);
  const double length = glm::length(axis);
  byNode_[index] = {id, *light, dvec3(world[3]), length > 0 ? axis / length : dvec3(0, 0, -1)};
  changed_ = true;
}

void LightStore::arrange() {
  if (!std::exchange(changed_, false)) return;
  Bounds positions;
  bounds_ = {};
  directionalCount_ = 0;
  peakIntensity_ = 0;
  for (const auto& [index, placed] : byNode_) {
    const Light& light = placed.light;
    peakIntensity_ = std::max(
        peakIntensity_, light.intensity * std::max({light.color.r, light.color.g, light.color.b}));
    if (light.type == LightType::Directional) {
      ++directionalCount_;
      continue;
    }
    positions.add(placed.position);
    const dvec3 reach(light.range);
    if (light.range > 0) bounds_.add({placed.position - reach, placed.position + reach});
  }

  std::vector<std::pair<std::uint32_t, const PlacedLight*>> order;
  for (const auto& [index, placed] : byNode_) {
    const bool directional = placed.light.type == LightType::Directional;
    order.emplace_back(directional ? 0 : 1 + mortonCode(placed.position, positions), &placed);
  }
  std::ranges::stable_sort(order, {}, [](const auto& entry) { return entry.first; });
  arranged_.clear();
  for (const auto& entry : order) arranged_.push_back(*entry.second);
  origin_.reset();
}

void LightStore::bind(Commands& commands, const Camera& camera) {
  // The origin is the corner of a cell around the camera. So positions keep their precision, a
  // moving camera seldom uploads, and the pixels do not depend on where it has been.
  const Lens& lens = camera.lens;
  const double detail =
      lens.projection == Projection::Perspective ? lens.zNear : lens.halfHeight / 100;
  const double cell = std::exp2(std::ceil(std::log2(detail)) + 11);
  const dvec3 origin = glm::round(camera.position() / cell) * cell;
  if (origin_ != origin) {
    const std::span<LightRecord> records = buffer_.stage<LightRecord>(0, arranged_.size());
    std::ranges::transform(arranged_, records.begin(),
                           [&](const PlacedLight& light) { return recordOf(light, origin); });
    buffer_.flush();
    origin_ = origin;
  }
  commands.bind("lights", buffer_.buffer());
  commands.setUniform("lightInfo", LightInfo{camera.position() - origin, directionalCount_,
                                             static_cast<std::uint32_t>(arranged_.size())});
}

}  // namespace weft::draw
