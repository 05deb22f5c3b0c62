#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <stdexcept>
#include <vector>
#include <weft/core/parallel.hpp>

namespace weft {
namespace {

TEST(Parallel, VisitsEachIndexOnceFromNestedAndConcurrentLoops) {
  constexpr std::size_t side = 12;
  const auto visitAll = [] {
    std::vector<std::atomic<int>> visits(side * side);
    constexpr int rounds = 200;
    for (int round = 0; round < rounds; ++round) {
      forEachInParallel(side, [&](std::size_t row) {
        forEachInParallel(side, [&](std::size_t column) { ++visits[row * side + column]; });
      });
    }
    return std::ranges::all_of(visits, [](const auto& count) { return count == rounds; });
  };
  std::future<bool> other = std::async(std::launch::async, visitAll);
  EXPECT_TRUE(visitAll());
  EXPECT_TRUE(other.get());
}

TEST(Parallel, ThrowsTheFailureOfTheLowestIndex) {
  for (int round = 0; round < 200; ++round) {
    try {
      forEachInParallel(40, [](std::size_t index) {
        if (index >= 7) throw std::runtime_error(std::to_string(index));
      });
      FAIL();
    } catch (const std::runtime_error& error) {
      ASSERT_STREQ(error.what(), "7");
    }
  }
}

TEST(Parallel, RunsCoverEachItemOnce) {
  for (const std::size_t count : {0, 1, 99, 100, 101, 5001}) {
    std::vector<int> visits(count);
    forEachRunInParallel(count, 100, [&](std::size_t first, std::size_t end) {
      for (std::size_t item = first; item < end; ++item) ++visits.at(item);
    });
    EXPECT_EQ(visits, std::vector<int>(count, 1));
  }
}

}  // namespace
}  // namespace weft
