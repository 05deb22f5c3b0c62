#pragma once

#include <span>
#include <vector>
#include <weft/scene/bounds.hpp>
#include <weft/scene/change_log.hpp>

#include "range_allocator.hpp"

namespace weft::draw {

/// All that culling reads of a drawable.
struct CullBox {
  static constexpr std::uint32_t vacant = ~0U;

  dvec3 center{0};
  vec3 halfExtent{0};
  std::uint32_t batch = vacant;

  [[nodiscard]] Bounds bounds() const {
    return {center - dvec3(halfExtent), center + dvec3(halfExtent)};
  }
};

/// The bounds of some boxes, with the largest one that is flat along an axis kept apart.
struct Extent {
  Bounds others;
  Bounds floor;
  float floorArea = 0;
  std::uint32_t floorRecord = 0;

  void add(const Bounds& bounds, float flatArea, std::uint32_t record);
};

/// Each draw record's batch and its box in the world.
class BoxTable {
 public:
  [[nodiscard]] std::span<const CullBox> all() const { return boxes_; }
  [[nodiscard]] const CullBox& operator[](std::uint32_t record) const { return boxes_[record]; }

  void resize(std::uint32_t count);
  /// Gives a vacant record its batch and its box.
  void fill(std::uint32_t record, std::uint32_t batch, const Bounds& inMesh, const dmat4& world);
  void move(std::uint32_t record, const Bounds& inMesh, const dmat4& world);
  /// `move` in two steps, of which the first may run on several threads. It grows `swept` by the
  /// box as it was and as it is, for `noteChange`.
  void slide(std::uint32_t record, const Bounds& inMesh, const dmat4& world, Bounds& swept);
  void markMoved(std::uint32_t record) { blocks_[record / blockSize].isStale = isStale_ = true; }
  /// Returns its batch.
  std::uint32_t vacate(std::uint32_t record);
  /// Of the records that were filled or vacated.
  [[nodiscard]] const ChangeLog& log() const { return log_; }

  /// Around what has changed since `forgetChanges`, as it was and as it is.
  [[nodiscard]] std::span<const Bounds> changes() const { return changes_; }
  void noteChange(const Bounds& bounds);
  void forgetChanges() { changes_.clear(); }

  [[nodiscard]] Bounds boundsOf(Range records) const;
  /// It visits only the blocks of records that have changed.
  [[nodiscard]] const Bounds& bounds() const;
  [[nodiscard]] const Extent& extent() const;

 private:
  static constexpr std::uint32_t blockSize = 512;

  struct Block {
    Extent extent;
    bool isStale = false;
  };

  void touch(std::uint32_t record);
  void place(std::uint32_t record, const Bounds& inMesh, const dmat4& world);
  void measure() const;

  std::vector<CullBox> boxes_;
  ChangeLog log_;
  std::vector<Bounds> changes_;
  mutable std::vector<Block> blocks_;
  mutable bool isStale_ = false;
  mutable Bounds bounds_;
  mutable Extent extent_;
};

}  // namespace weft::draw
