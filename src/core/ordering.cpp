#include <algorithm>
#include <functional>
#include <numeric>
#include <queue>
#include <weft/core/ordering.hpp>

namespace weft {
namespace {

/// Every item that still waits does so for another that waits, so walking back must come round.
std::vector<Edge> findCycle(std::span<const Edge> edges, const std::vector<std::uint32_t>& waits) {
  std::vector<const Edge*> blocker(waits.size());
  std::uint32_t item = 0;
  for (const Edge& edge : edges) {
    if (waits[edge.before] == 0) continue;
    blocker[edge.after] = &edge;
    item = edge.after;
  }
  for (std::size_t step = 0; step < waits.size(); ++step) item = blocker[item]->before;

  std::vector<Edge> cycle{*blocker[item]};
  while (cycle.back().before != item) cycle.push_back(*blocker[cycle.back().before]);
  std::ranges::reverse(cycle);
  return cycle;
}

}  // namespace

Ordering orderStably(std::size_t count, std::span<const Edge> edges) {
  std::vector<std::uint32_t> waits(count);
  std::vector<std::uint32_t> starts(count + 1);
  for (const Edge& edge : edges) {
    ++waits[edge.after];
    ++starts[edge.before];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> followers(edges.size());
  for (const Edge& edge : edges) followers[--starts[edge.before]] = edge.after;

  // A cursor takes items in order. Only those that it had to pass over go through the heap.
  Ordering result;
  result.order.reserve(count);
  std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> ready;
  for (std::uint32_t cursor = 0; cursor < count; ++cursor) {
    if (waits[cursor] == 0) ready.push(cursor);
    while (!ready.empty()) {
      const std::uint32_t item = ready.top();
      ready.pop();
      result.order.push_back(item);
      for (std::uint32_t edge = starts[item]; edge < starts[item + 1]; ++edge) {
        const std::uint32_t follower = followers[edge];
        if (--waits[follower] == 0 && follower <= cursor) ready.push(follower);
      }
    }
  }
  if (result.order.size() < count) result.cycle = findCycle(edges, waits);
  return result;
}

}  // namespace weft
