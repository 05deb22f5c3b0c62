#pragma once

#include <algorithm>
#include <numeric>
#include <weft/scene/change_log.hpp>

namespace weft::draw {

/// The entries of a table that have changed since `revision`, each once and in order. It moves the
/// revision on.
inline std::vector<std::uint32_t> takeChanges(const ChangeLog& log, std::size_t tableSize,
                                              std::optional<std::uint64_t>& revision) {
  const auto logged = revision ? log.since(*revision) : std::nullopt;
  revision = log.revision();
  std::vector<std::uint32_t> indices;
  if (!logged) {
    indices.resize(tableSize);
    std::iota(indices.begin(), indices.end(), 0);
  } else if (logged->size() < tableSize / 32) {
    indices.assign(logged->begin(), logged->end());
    std::ranges::sort(indices);
    indices.erase(std::ranges::unique(indices).begin(), indices.end());
  } else {
    // With so many, a pass over the table is cheaper than a sort.
    indices.resize(tableSize);
    for (const std::uint32_t index : *logged) indices[index] = 1;
    std::size_t count = 0;
    for (std::uint32_t index = 0; index < tableSize; ++index) {
      if (indices[index] != 0) indices[count++] = index;
    }
    indices.resize(count);
  }
  return indices;
}

}  // namespace weft::draw
