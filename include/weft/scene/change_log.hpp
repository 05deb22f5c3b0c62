#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace weft {

/// Which entries of a table have changed lately, so that any number of caches can follow it at a
/// cost set by the changes. A cache keeps the revision that it last saw.
class ChangeLog {
 public:
  [[nodiscard]] std::uint64_t revision() const { return first_ + indices_.size(); }

  /// The indices changed after `revision`, with repeats; nothing if the log no longer reaches back
  /// that far, and the cache must read the whole table.
  [[nodiscard]] std::optional<std::span<const std::uint32_t>> since(std::uint64_t revision) const {
    if (revision < first_) return std::nullopt;
    return std::span(indices_).subspan(revision - first_);
  }

  void record(std::uint32_t index, std::size_t tableSize) {
    // Past this length, reading the table is no dearer than reading the log.
    const std::size_t kept = tableSize + 16;
    if (indices_.size() >= 2 * kept) {
      first_ += indices_.size() - kept;
      indices_.erase(indices_.begin(), indices_.end() - static_cast<std::ptrdiff_t>(kept));
    }
    indices_.push_back(index);
  }

 private:
  std::uint64_t first_ = 0;
  std::vector<std::uint32_t> indices_;
};

}  // namespace weft
