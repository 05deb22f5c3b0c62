#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace weft {

struct Edge {
  std::uint32_t before = 0;
  std::uint32_t after = 0;
  std::uint32_t reason = 0;  ///< The caller's, for explaining a cycle.
};

struct Ordering {
  std::vector<std::uint32_t> order;
  std::vector<Edge> cycle;  ///< If it is not empty, `order` is incomplete.
};

/// Orders items 0 to count - 1 along the edges. Of those that are ready, the lowest goes next.
Ordering orderStably(std::size_t count, std::span<const Edge> edges);

}  // namespace weft
