#include "box_table.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <utility>

namespace weft::draw {
namespace {

/// Bounds::add, where the compiler can see it.
inline void grow(Bounds& bounds, const Bounds& other) {
  bounds.min = {std::min(bounds.min.x, other.min.x), std::min(bounds.min.y, other.min.y),
                std::min(bounds.min.z, other.min.z)};
  bounds.max = {std::max(bounds.max.x, other.max.x), std::max(bounds.max.y, other.max.y),
                std::max(bounds.max.z, other.max.z)};
}

float flatAreaOf(const vec3& half) {
  const bool isFlat =
      std::min({half.x, half.y, half.z}) <= 1e-6F * std::max({half.x, half.y, half.z});
  return isFlat ? half.x * half.y + half.y * half.z + half.z * half.x : 0;
}

}  // namespace

inline void Extent::add(const Bounds& bounds, float flatArea, std::uint32_t record) {
  if (flatArea > floorArea) {
    floorRecord = record;
    floorArea = flatArea;
    others.add(std::exchange(floor, bounds));
  } else {
    grow(others, bounds);
  }
}

void BoxTable::resize(std::uint32_t count) {
  boxes_.resize(count);
  blocks_.resize(divideUp(count, blockSize));
}

void BoxTable::fill(std::uint32_t record, std::uint32_t batch, const Bounds& inMesh,
                    const dmat4& world) {
  boxes_[record].batch = batch;
  log_.record(record, boxes_.size());
  place(record, inMesh, world);
  touch(record);
}

void BoxTable::move(std::uint32_t record, const Bounds& inMesh, const dmat4& world) {
  touch(record);
  place(record, inMesh, world);
  touch(record);
}

void BoxTable::slide(std::uint32_t record, const Bounds& inMesh, const dmat4& world,
                     Bounds& swept) {
  grow(swept, boxes_[record].bounds());
  place(record, inMesh, world);
  grow(swept, boxes_[record].bounds());
}

std::uint32_t BoxTable::vacate(std::uint32_t record) {
  touch(record);
  log_.record(record, boxes_.size());
  return std::exchange(boxes_[record].batch, CullBox::vacant);
}

inline void BoxTable::place(std::uint32_t record, const Bounds& inMesh, const dmat4& world) {
  const dvec3 center = inMesh.center();
  const dvec3 half = inMesh.halfExtent();
  const auto place = [&](int axis) {
    const dvec3 row(world[0][axis], world[1][axis], world[2][axis]);
    boxes_[record].center[axis] =
        row.x * center.x + row.y * center.y + row.z * center.z + world[3][axis];
    boxes_[record].halfExtent[axis] = static_cast<float>(
        std::abs(row.x) * half.x + std::abs(row.y) * half.y + std::abs(row.z) * half.z);
  };
  place(0);
  place(1);
  place(2);
}

inline void BoxTable::touch(std::uint32_t record) {
  noteChange(boxes_[record].bounds());
  markMoved(record);
}

void BoxTable::noteChange(const Bounds& bounds) {
  constexpr std::size_t most = 32;
  if (changes_.size() < most) changes_.emplace_back();
  grow(changes_.back(), bounds);
}

Bounds BoxTable::boundsOf(Range records) const {
  Bounds bounds;
  for (std::uint32_t record = records.first; record < records.end(); ++record) {
    if (boxes_[record].batch != CullBox::vacant) grow(bounds, boxes_[record].bounds());
  }
  return bounds;
}

const Bounds& BoxTable::bounds() const {
  measure();
  return bounds_;
}

const Extent& BoxTable::extent() const {
  measure();
  return extent_;
}

void BoxTable::measure() const {
  if (!std::exchange(isStale_, false)) return;
  Extent whole;
  for (std::size_t index = 0; index < blocks_.size(); ++index) {
    Block& block = blocks_[index];
    if (block.isStale) {
      Extent extent;
      const auto first = static_cast<std::uint32_t>(index * blockSize);
      const std::size_t end = std::min(std::size_t{first} + blockSize, boxes_.size());
      for (std::uint32_t record = first; record < end; ++record) {
        const CullBox& box = boxes_[record];
        if (box.batch != CullBox::vacant)
          extent.add(box.bounds(), flatAreaOf(box.halfExtent), record);
      }
      block = {extent};
    }
    whole.add(block.extent.floor, block.extent.floorArea, block.extent.floorRecord);
    whole.add(block.extent.others, 0, 0);
  }
  extent_ = whole;
  bounds_ = whole.others;
  bounds_.add(whole.floor);
}

}  // namespace weft::draw
