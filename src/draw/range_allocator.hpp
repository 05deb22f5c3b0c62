#pragma once

#include <cstdint>
#include <map>
#include <set>

namespace weft::draw {

struct Range {
  std::uint32_t first = 0;
  std::uint32_t count = 0;

  [[nodiscard]] std::uint32_t end() const { return first + count; }
};

/// Hands out runs of a table's entries: the best fitting gap, or else the end.
class RangeAllocator {
 public:
  explicit RangeAllocator(std::uint32_t capacity) : capacity_(capacity) {}

  [[nodiscard]] bool canAllocate(std::uint64_t count) const;
  /// Only if `canAllocate`.
  Range allocate(std::uint32_t count);
  void free(Range range);

  /// One past the last entry in use.
  [[nodiscard]] std::uint32_t end() const { return end_; }
  [[nodiscard]] std::uint32_t capacity() const { return capacity_; }

 private:
  void addGap(Range gap);
  void removeGap(Range gap);

  std::uint32_t capacity_;
  std::uint32_t end_ = 0;
  std::map<std::uint32_t, std::uint32_t> gaps_;               ///< First to count.
  std::set<std::pair<std::uint32_t, std::uint32_t>> bySize_;  ///< Count, first.
};

}  // namespace weft::draw
