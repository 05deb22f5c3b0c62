#include <algorithm>
#include <atomic>
#include <exception>
#include <future>
#include <thread>
#include <vector>
#include <weft/core/parallel.hpp>

namespace weft {

void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::vector<std::exception_ptr> failures(count);
  std::atomic<std::size_t> next = 0;
  const auto takeIndices = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        work(index);
      } catch (...) {
        failures[index] = std::current_exception();
        next = count;
      }
    }
  };
  // With this policy, a process that may start no more threads does the work on this one.
  std::vector<std::future<void>> helpers;
  const auto threads = std::min<std::size_t>(std::thread::hardware_concurrency(), count);
  while (helpers.size() + 1 < threads) {
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, takeIndices));
  }
  takeIndices();
  for (std::future<void>& helper : helpers) helper.get();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace weft
