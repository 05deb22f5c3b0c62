#include "batch/scene_queue.hpp"

#include <algorithm>

namespace weft::app {

SceneQueue::SceneQueue(const RenderOptions& options, Demand demand)
    : options_(options), demand_(std::move(demand)) {
  fill();
}

std::optional<SceneQueue::Entry> SceneQueue::next() {
  if (loading_.empty()) return std::nullopt;
  Entry entry = std::move(loading_.front());
  loading_.pop_front();
  fill();
  return entry;
}

void SceneQueue::fill() {
  // Each takes its memory, and decodes its images on threads of its own.
  const std::size_t ahead = std::clamp(std::thread::hardware_concurrency() / 4, 1U, 4U);
  for (; loading_.size() < ahead && nextIndex_ < options_.scenes.size(); ++nextIndex_) {
    auto frames = demand_(nextIndex_);
    if (!frames) continue;
    const auto load = [&options = options_, index = nextIndex_] {
      return std::make_shared<LoadedScene>(options.scenes[index], options);
    };
    loading_.push_back({nextIndex_, std::move(*frames), std::async(std::launch::async, load)});
  }
}

}  // namespace weft::app
