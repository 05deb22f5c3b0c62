#include "pose_table.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/matrix.hpp>
#include <utility>
#include <weft/draw/view_uniforms.hpp>

namespace weft::draw {
namespace {

/// Returns whether that is a change.
bool assign(float& stored, float value) {
  return std::exchange(stored, value) != value;
}

bool setTranslation(InstanceRecord& record, const dvec3& translation) {
  const SplitPosition split{translation};
  bool changes = false;
  for (int axis = 0; axis < 3; ++axis) {
    changes |= assign(record.rows.at(axis).w, split.high[axis]);
    changes |= assign(record.translationLow[axis], split.low[axis]);
  }
  return changes;
}

}  // namespace

// Gershgorin's bound, which is exact for a transform without shear.
float InstanceRecord::largestScale() const {
  const mat3 transposed{vec3(rows[0]), vec3(rows[1]), vec3(rows[2])};
  const mat3 squared = transposed * glm::transpose(transposed);
  const vec3 sums = glm::abs(squared[0]) + glm::abs(squared[1]) + glm::abs(squared[2]);
  return std::sqrt(std::max({sums.x, sums.y, sums.z}));
}

PoseTable::PoseTable(const Device& device)
    : current_(device, "instances"), previous_(device, "instances") {}

bool PoseTable::move(std::uint32_t index, const dmat4& world, std::uint32_t id) {
  const bool isOther = std::exchange(records_[index].id, id) != id;
  const bool changes = slide(index, world) || isOther;
  if (changes) markMoved(index);
  return changes;
}

bool PoseTable::slide(std::uint32_t index, const dmat4& world) {
  InstanceRecord& record = records_[index];
  bool changes = setTranslation(record, dvec3(world[3]));
  for (int axis = 0; axis < 3; ++axis) {
    vec4& row = record.rows.at(axis);
    changes |= assign(row.x, static_cast<float>(world[0][axis]));
    changes |= assign(row.y, static_cast<float>(world[1][axis]));
    changes |= assign(row.z, static_cast<float>(world[2][axis]));
  }
  return changes;
}

// Until the flush, `current_` is the buffer that will hold the previous poses.
void PoseTable::place(std::uint32_t index, const dmat4& world, std::uint32_t id) {
  if (index >= records_.size()) records_.resize(index + 1);
  slide(index, world);
  records_[index].id = id;
  changed_.mark(index);
  current_.stage<InstanceRecord>(index, 1)[0] = records_[index];
}

void PoseTable::shift(const dvec3& offset) {
  for (std::uint32_t index = 0; index < records_.size(); ++index) {
    InstanceRecord record = records_[index];
    const dvec3 high(record.rows[0].w, record.rows[1].w, record.rows[2].w);
    setTranslation(record, high + offset + dvec3(record.translationLow));
    current_.stage<InstanceRecord>(index, 1)[0] = record;
    markMoved(index);
  }
}

void PoseTable::flush() {
  current_.flush();
  stale_.add(changed_);
  stale_.upload(records_, previous_);
  if (!changed_.empty()) std::swap(current_, previous_);
  if (!moves_) changed_.clear();
  std::swap(stale_, changed_);
  hasMotion_ = std::exchange(moves_, false);
}

}  // namespace weft::draw
