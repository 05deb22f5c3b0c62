#include "corner_indices.hpp"

#include <algorithm>
#include <vector>

namespace weft::draw {

void writeCornerIndices(std::span<std::uint32_t> indices, std::uint32_t firstCorner,
                        std::span<std::uint32_t> corners) {
  struct Use {
    std::uint32_t corner = 0;
    std::uint32_t until = 0;  ///< The end of the last triangle with the vertex; 0 before the first.
  };
  std::vector<Use> uses(std::ranges::max(indices) + std::size_t{1});
  for (std::uint32_t first = 0; first < indices.size(); first += 3) {
    // The vertex that was used longest ago is the likeliest to need transforming anyway.
    const std::span<std::uint32_t, 3> triangle(&indices[first], 3);
    const auto lastUse = [&](std::uint32_t vertex) { return uses[vertex].until; };
    std::ranges::rotate(triangle, std::ranges::min_element(triangle, {}, lastUse));
    for (std::uint32_t corner = first; corner < first + 3; ++corner) {
      Use& use = uses[indices[corner]];
      use = {corner == first || use.until == 0 ? corner : use.corner, first + 3};
      corners[corner] = firstCorner + use.corner;
    }
  }
}

}  // namespace weft::draw
