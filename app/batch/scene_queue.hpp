#pragma once

#include <deque>
#include <future>

#include "batch/loaded_scene.hpp"

namespace weft::app {

/// Loads a few scenes ahead of their use, on other threads.
class SceneQueue {
 public:
  struct Entry {
    std::size_t index = 0;
    std::vector<std::uint32_t> frames{};
    std::future<std::shared_ptr<LoadedScene>> scene{};
  };
  /// For a scene's index, its frames that are due, or nothing if it need not be loaded.
  using Demand = std::function<std::optional<std::vector<std::uint32_t>>(std::size_t)>;

  /// The options must outlive it.
  SceneQueue(const RenderOptions& options, Demand demand);

  /// Nothing after the last.
  std::optional<Entry> next();

 private:
  void fill();

  const RenderOptions& options_;
  Demand demand_;
  std::size_t nextIndex_ = 0;
  std::deque<Entry> loading_;
};

}  // namespace weft::app
