#pragma once

#include "batch/batch_options.hpp"
#include "batch/outputs.hpp"
#include "batch/progress.hpp"

namespace weft::app {

/// Which files a still or a sequence of each input goes to, and which of them this run makes.
class OutputPlan {
 public:
  /// Throws UsageError for patterns that cannot work, and FileUnwritable if the first input's files
  /// cannot be written. `size` is the one that was asked for. `perInput` is a pattern for a further
  /// file of each input.
  OutputPlan(const Outputs& patterns, std::vector<std::string> inputs, const BatchOptions& options,
             std::optional<Size> size, const std::string& perInput = {});

  /// Whether there is more to it than one still.
  [[nodiscard]] bool isBatch() const { return options_.frames || inputs_.size() > 1; }
  /// This shard's.
  [[nodiscard]] std::uint64_t imageCount() const;
  [[nodiscard]] Outputs outputsOf(std::size_t input, std::uint32_t frame) const;
  /// This shard's frames of an input, less those that it skips, which `progress` is told of.
  [[nodiscard]] std::vector<std::uint32_t> dueFrames(std::size_t input, Progress& progress) const;

 private:
  void checkVideo(std::optional<Size> size) const;
  void checkDistinct(const std::string& perInput) const;

  Outputs patterns_;
  std::vector<std::string> inputs_;
  BatchOptions options_;
  FrameRange range_;
  bool video_;
};

/// If the colour's pattern is a folder, with a name for a PNG in it.
Outputs withNameInFolder(Outputs patterns, bool isNumbered);

}  // namespace weft::app
