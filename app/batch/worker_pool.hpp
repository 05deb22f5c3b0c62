#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace weft::app {

/// Threads that start tasks in the order given. The tasks that wait or run hold a bounded amount
/// of memory between them.
class WorkerPool {
 public:
  /// Threads are started as they are needed.
  WorkerPool(unsigned maxThreads, std::uint64_t maxBytes)
      : maxThreads_(maxThreads), maxBytes_(maxBytes) {}
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  /// Finishes its tasks.
  ~WorkerPool();

  /// Waits until there is room for it, as there always is for one. The task must not throw.
  void run(std::uint64_t bytes, std::function<void()> task);
  /// Returns when every task has finished.
  void wait();

 private:
  struct Task {
    std::uint64_t bytes = 0;
    std::function<void()> action{};
  };

  void work();

  unsigned maxThreads_;
  std::uint64_t maxBytes_;
  std::vector<std::thread> threads_;

  std::mutex mutex_;
  std::condition_variable added_;
  std::condition_variable finished_;
  std::deque<Task> waiting_;
  std::size_t unfinished_ = 0;
  std::uint64_t bytes_ = 0;
  bool closing_ = false;
};

}  // namespace weft::app
