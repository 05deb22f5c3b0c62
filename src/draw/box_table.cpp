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

inline void Extent::add(const Bounds& bounds, float flatArea) {
  if (flatArea > floorArea) {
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
}

void BoxTable::move(std::uint32_t record, const Bounds& inMesh, const dmat4& world) {
  touch(record);
  place(record, inMesh, world);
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
  touch(record);
}

inline void BoxTable::touch(std::uint32_t record) {
  noteChange(boxes_[record].bounds());
  blocks_[record / blockSize].isStale = isStale_ = true;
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

const Bounds& BoxTable::boundsWithoutFloor() const {
  measure();
  return boundsWithoutFloor_;
}

void BoxTable::measure() const {
  if (!std::exchange(isStale_, false)) return;
  Extent whole;
  for (std::size_t index = 0; index < blocks_.size(); ++index) {
    Block& block = blocks_[index];
    if (block.isStale) {
      const std::span<const CullBox> rest = all().subspan(index * blockSize);
      Extent extent;
      for (const CullBox& box : rest.first(std::min<std::size_t>(rest.size(), blockSize))) {
        if (box.batch != CullBox::vacant) extent.add(box.bounds(), flatAreaOf(box.halfExtent));
      }
      block = {extent};
    }
    whole.add(block.extent.floor, block.extent.floorArea);
    whole.add(block.extent.others, 0);
  }
  bounds_ = boundsWithoutFloor_ = whole.others;
  bounds_.add(whole.floor);
}

}  // namespace weft::draw
