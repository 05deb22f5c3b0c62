#pragma once

#include <cstddef>
#include <functional>

namespace weft {

/// Calls `work` with each index below `count`, on this thread and on helpers, which are started on
/// first use and then sleep between calls. Indices are taken in order, and none after a failure. It
/// throws that of the lowest index that has one.
void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& work);

/// The same for items that each take well under a microsecond: `work(first, end)` gets runs of
/// `length`. A few thousand or fewer stay on this thread, since waking another takes longer.
void forEachRunInParallel(std::size_t count, std::size_t length,
                          const std::function<void(std::size_t, std::size_t)>& work);

}  // namespace weft
