#include "detail_builder.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "simplifier.hpp"

namespace weft::draw {
namespace {

using Job = DetailBuilder::Job;

void simplify(Job& job, const std::stop_token& stop) {
  constexpr std::size_t fewestIndices = 24;
  Simplifier simplifier(*job.geometry, GeometryPart::of(*job.geometry, job.part));
  std::size_t last = job.indexCount;
  while (job.coarser.size() + 1 < maxDetailLevels && last > fewestIndices &&
         !stop.stop_requested() && simplifier.coarsen()) {
    // Each level has about half as many as the last, and leaves room for those that follow.
    const std::size_t count = 3 * simplifier.triangleCount();
    if (count > last * 3 / 5 || job.indices.size() + count * 7 / 4 > job.indexCount) continue;
    job.coarser.push_back({static_cast<std::uint32_t>(job.indexCount + job.indices.size()) / 3,
                           static_cast<std::uint32_t>(count), simplifier.error()});
    std::ranges::copy(simplifier.indices(), std::back_inserter(job.indices));
    last = count;
  }
}

std::vector<Job> simplifyAll(std::vector<Job> jobs, const std::stop_token& stop) {
  for (Job& job : jobs) {
    if (!stop.stop_requested()) simplify(job, stop);
  }
  return jobs;
}

}  // namespace

void DetailBuilder::endInstant() {
  std::ranges::move(std::exchange(fresh_, {}), std::back_inserter(waiting_));
  dropOrphans();
  mayHaveOrphans_ = false;
}

void DetailBuilder::dropOrphans() {
  if (mayHaveOrphans_) std::erase_if(waiting_, [](const Job& job) { return job.levels.expired(); });
}

std::vector<Job> DetailBuilder::advance(bool waits) {
  dropOrphans();
  std::vector<Job> finished;
  const std::chrono::milliseconds patience(waits ? 1 : 0);
  do {
    running_.remove_if([&](std::future<std::vector<Job>>& task) {
      if (task.wait_for(patience) != std::future_status::ready) return false;
      std::ranges::move(task.get(), std::back_inserter(finished));
      return true;
    });
    start();
  } while (waits && !running_.empty());
  return finished;
}

void DetailBuilder::start() {
  static const std::size_t threads = std::clamp(std::thread::hardware_concurrency() / 2, 2U, 8U);
  constexpr std::size_t mostIndicesInTask = 1U << 20U;
  while (running_.size() < threads && !waiting_.empty()) {
    const std::size_t share = divideUp(waiting_.size(), threads - running_.size());
    std::vector<Job> jobs;
    for (std::size_t indices = 0; jobs.size() < share && indices < mostIndicesInTask;
         waiting_.pop_front()) {
      indices += jobs.emplace_back(std::move(waiting_.front())).indexCount;
    }
    running_.push_back(
        std::async(std::launch::async, simplifyAll, std::move(jobs), stop_.get_token()));
  }
}

}  // namespace weft::draw
