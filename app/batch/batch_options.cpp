#include "batch/batch_options.hpp"

#include <algorithm>

#include "values.hpp"

namespace weft::app {

FrameRange parseFrameRange(std::string_view text) {
  constexpr std::uint32_t maxFrame = 1'000'000'000;
  constexpr std::uint32_t maxLength = 1'000'000;
  const std::size_t dash = text.find('-');
  expect(dash != std::string_view::npos, "FIRST-LAST", text);
  const std::uint32_t first = parseCount(text.substr(0, dash), 0, maxFrame);
  return {first, parseCount(text.substr(dash + 1), first, std::min(first + maxLength, maxFrame))};
}

double parseFrameRate(std::string_view text) {
  const double rate = parseReal(text);
  expect(rate >= 0.01, "at least 0.01 frames a second", text);
  return rate;
}

Shard parseShard(std::string_view text) {
  constexpr std::uint32_t maxShards = 1'000'000;
  const std::size_t slash = text.find('/');
  expect(slash != std::string_view::npos, "I/N, with I from 0", text);
  const std::uint32_t count = parseCount(text.substr(slash + 1), 1, maxShards);
  return {parseCount(text.substr(0, slash), 0, count - 1), count};
}

}  // namespace weft::app
