#include "batch/worker_pool.hpp"

namespace weft::app {

WorkerPool::~WorkerPool() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  added_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void WorkerPool::run(std::uint64_t bytes, std::function<void()> task) {
  std::unique_lock lock(mutex_);
  finished_.wait(lock, [&] {
    return unfinished_ == 0 || (waiting_.size() < maxThreads_ && bytes_ + bytes <= maxBytes_);
  });
  if (unfinished_ >= threads_.size() && threads_.size() < maxThreads_) {
    threads_.emplace_back(&WorkerPool::work, this);
  }
  waiting_.push_back({bytes, std::move(task)});
  ++unfinished_;
  bytes_ += bytes;
  added_.notify_one();
}

void WorkerPool::wait() {
  std::unique_lock lock(mutex_);
  finished_.wait(lock, [&] { return unfinished_ == 0; });
}

void WorkerPool::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    added_.wait(lock, [&] { return closing_ || !waiting_.empty(); });
    if (waiting_.empty()) return;
    Task task = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    task.action();
    task.action = nullptr;
    lock.lock();
    --unfinished_;
    bytes_ -= task.bytes;
    finished_.notify_all();
  }
}

}  // namespace weft::app
