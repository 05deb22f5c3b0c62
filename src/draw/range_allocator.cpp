#include "range_allocator.hpp"

#include <iterator>

namespace weft::draw {

bool RangeAllocator::canAllocate(std::uint64_t count) const {
  return count <= capacity_ - end_ || (!bySize_.empty() && bySize_.rbegin()->first >= count);
}

Range RangeAllocator::allocate(std::uint32_t count) {
  const auto best = bySize_.lower_bound({count, 0});
  if (best == bySize_.end() || count == 0) {
    end_ += count;
    return {end_ - count, count};
  }
  const Range gap{best->second, best->first};
  removeGap(gap);
  if (gap.count > count) addGap({gap.first + count, gap.count - count});
  return {gap.first, count};
}

void RangeAllocator::free(Range range) {
  if (range.count == 0) return;
  if (const auto after = gaps_.find(range.end()); after != gaps_.end()) {
    range.count += after->second;
    removeGap({after->first, after->second});
  }
  if (const auto after = gaps_.lower_bound(range.first); after != gaps_.begin()) {
    const Range before{std::prev(after)->first, std::prev(after)->second};
    if (before.end() == range.first) {
      removeGap(before);
      range = {before.first, before.count + range.count};
    }
  }
  if (range.end() == end_) {
    end_ = range.first;
  } else {
    addGap(range);
  }
}

void RangeAllocator::addGap(Range gap) {
  gaps_[gap.first] = gap.count;
  bySize_.insert({gap.count, gap.first});
}

void RangeAllocator::removeGap(Range gap) {
  gaps_.erase(gap.first);
  bySize_.erase({gap.count, gap.first});
}

}  // namespace weft::draw
