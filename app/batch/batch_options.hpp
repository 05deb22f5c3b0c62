#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace weft::app {

struct FrameRange {
  std::uint32_t first = 0;
  std::uint32_t last = 0;

  [[nodiscard]] std::uint32_t count() const { return last - first + 1; }
};

/// One of `count` processes that share a job by taking its outputs in turn.
struct Shard {
  std::uint32_t index = 0;
  std::uint32_t count = 1;

  [[nodiscard]] bool owns(std::uint64_t output) const { return output % count == index; }
  /// How many of so many outputs it owns.
  [[nodiscard]] std::uint64_t shareOf(std::uint64_t outputs) const {
    return (outputs + count - 1 - index) / count;
  }
};

/// What `render` and `effect` take for making more than one image.
struct BatchOptions {
  std::optional<FrameRange> frames{};
  double fps = 30;
  Shard shard{};
  bool skipExisting = false;
  bool events = false;
};

// These throw UsageError.
FrameRange parseFrameRange(std::string_view text);
double parseFrameRate(std::string_view text);
Shard parseShard(std::string_view text);

}  // namespace weft::app
