#pragma once

#include <cstddef>
#include <functional>

namespace weft {

/// Calls `work` with each index below `count`, on this thread and one for each other core. Indices
/// are taken in order, and none after a failure. It throws that of the lowest index that has one.
void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace weft
