#include "corner_indices.hpp"

#include <algorithm>
#include <vector>

namespace weft::draw {

void writeCornerIndices(std::span<const std::uint32_t> indices, std::uint32_t firstCorner,
                        std::span<std::uint32_t> corners) {
  struct Use {
    std::uint32_t corner = 0;
    std::uint32_t until = 0;  ///< The end of the last triangle with the vertex; 0 before the first.
  };
  std::vector<Use> uses(std::ranges::max(indices) + std::size_t{1});
  for (std::uint32_t first = 0; first < indices.size(); first += 3) {
    const auto useAt = [&](std::uint32_t turn) -> Use& { return uses[indices[first + turn % 3]]; };
    // The vertex that was used longest ago is the likeliest to need transforming anyway.
    std::uint32_t lead = useAt(1).until < useAt(0).until ? 1 : 0;
    if (useAt(2).until < useAt(lead).until) lead = 2;
    for (std::uint32_t step = 0; step < 3; ++step) {
      Use& use = useAt(lead + step);
      if (step == 0 || use.until == 0) use.corner = first + (lead + step) % 3;
      use.until = first + 3;
      corners[first + step] = firstCorner + use.corner;
    }
  }
}

}  // namespace weft::draw
