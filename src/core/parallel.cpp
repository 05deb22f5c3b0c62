#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>
#include <weft/core/math.hpp>
#include <weft/core/parallel.hpp>

namespace weft {
namespace {

struct Loop {
  const std::function<void(std::size_t)>& work;
  std::vector<std::exception_ptr> failures;  ///< For each index.
  std::atomic<std::size_t> next = 0;
  std::size_t helpers = 0;  ///< That are in `takeIndices`.

  void takeIndices() {
    for (std::size_t index = next++; index < failures.size(); index = next++) {
      try {
        work(index);
      } catch (...) {
        failures[index] = std::current_exception();
        next = failures.size();
      }
    }
  }
};

/// A caller waits only for the helpers that have joined its loop. So a loop also ends where they
/// are all busy, or could not be started, or are gone after a fork.
class Helpers {
 public:
  void run(Loop& loop) {
    std::unique_lock lock(mutex_);
    const std::size_t wanted = std::min(cores_, loop.failures.size()) - 1;
    start(wanted);
    open_.push_back(&loop);
    lock.unlock();
    opened_.notify_all();
    loop.takeIndices();
    lock.lock();
    std::erase(open_, &loop);
    left_.wait(lock, [&] { return loop.helpers == 0; });
  }

 private:
  void start(std::size_t wanted) {
    try {
      for (; started_ < wanted; ++started_) std::thread([this] { help(); }).detach();
    } catch (const std::system_error&) {
      cores_ = started_ + 1;
    }
  }

  [[noreturn]] void help() {
    for (std::unique_lock lock(mutex_);;) {
      opened_.wait(lock, [&] { return !open_.empty(); });
      Loop& loop = *open_.back();
      ++loop.helpers;
      lock.unlock();
      loop.takeIndices();
      lock.lock();
      std::erase(open_, &loop);
      if (--loop.helpers == 0) left_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable opened_;
  std::condition_variable left_;
  std::vector<Loop*> open_;
  std::size_t cores_ = std::max(std::thread::hardware_concurrency(), 1U);
  std::size_t started_ = 0;
};

}  // namespace

void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  // It is never destroyed, since its threads sleep on until the process ends.
  static auto* const helpers = new Helpers;
  Loop loop{work, std::vector<std::exception_ptr>(count)};
  if (count > 1) {
    helpers->run(loop);
  } else {
    loop.takeIndices();
  }
  for (const std::exception_ptr& failure : loop.failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

void forEachRunInParallel(std::size_t count, std::size_t length,
                          const std::function<void(std::size_t, std::size_t)>& work) {
  constexpr std::size_t fewestToShare = 2048;
  const std::size_t runs = divideUp(count, length);
  const auto workOn = [&](std::size_t run) {
    work(run * length, std::min((run + 1) * length, count));
  };
  if (count >= fewestToShare) {
    forEachInParallel(runs, workOn);
    return;
  }
  for (std::size_t run = 0; run < runs; ++run) workOn(run);
}

}  // namespace weft
