#include "pose_table.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <glm/matrix.hpp>
#include <utility>
#include <weft/draw/view_uniforms.hpp>

namespace weft::draw {
namespace {

void setTranslation(InstanceRecord& record, const dvec3& translation) {
  const SplitPosition split{translation};
  record.rows[0].w = split.high.x;
  record.rows[1].w = split.high.y;
  record.rows[2].w = split.high.z;
  record.translationLow = split.low;
}

}  // namespace

InstanceRecord InstanceRecord::of(const dmat4& world, std::uint32_t id) {
  const auto row = [&](int at) { return vec4(world[0][at], world[1][at], world[2][at], 0); };
  InstanceRecord record{.rows = {row(0), row(1), row(2)}, .id = id};
  setTranslation(record, dvec3(world[3]));
  return record;
}

// Gershgorin's bound, which is exact for a transform without shear.
float InstanceRecord::largestScale() const {
  const mat3 transposed{vec3(rows[0]), vec3(rows[1]), vec3(rows[2])};
  const mat3 squared = transposed * glm::transpose(transposed);
  const vec3 sums = glm::abs(squared[0]) + glm::abs(squared[1]) + glm::abs(squared[2]);
  return std::sqrt(std::max({sums.x, sums.y, sums.z}));
}

PoseTable::PoseTable(const Device& device)
    : current_(device, "instances"), previous_(device, "instances") {}

bool PoseTable::move(std::uint32_t index, const InstanceRecord& record) {
  InstanceRecord& stored = records_[index];
  if (stored.translationLow == record.translationLow && stored.rows == record.rows &&
      stored.id == record.id) {
    return false;
  }
  stored = record;
  changed_.mark(index);
  moves_ = true;
  return true;
}

// Until the flush, `current_` is the buffer that will hold the previous poses.
void PoseTable::place(std::uint32_t index, const InstanceRecord& record) {
  if (index >= records_.size()) records_.resize(index + 1);
  records_[index] = record;
  changed_.mark(index);
  current_.stage<InstanceRecord>(index, 1)[0] = record;
}

void PoseTable::shift(const dvec3& offset) {
  for (std::uint32_t index = 0; index < records_.size(); ++index) {
    InstanceRecord record = records_[index];
    const dvec3 high(record.rows[0].w, record.rows[1].w, record.rows[2].w);
    setTranslation(record, high + offset + dvec3(record.translationLow));
    current_.stage<InstanceRecord>(index, 1)[0] = record;
    changed_.mark(index);
    moves_ = true;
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
