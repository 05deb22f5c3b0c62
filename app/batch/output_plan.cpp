#include "batch/output_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <weft/core/text.hpp>
#include <weft/io/output_file.hpp>

#include "text_table.hpp"
#include "values.hpp"

namespace weft::app {

Outputs withNameInFolder(Outputs patterns, bool isNumbered) {
  std::string& path = patterns.color;
  std::error_code ignored;
  if (path.ends_with('/') || std::filesystem::is_directory(path, ignored)) {
    path = std::filesystem::path(path) / (isNumbered ? "{name}-####.png" : "{name}.png");
  }
  return patterns;
}

OutputPlan::OutputPlan(const Outputs& patterns, std::vector<std::string> inputs,
                       const BatchOptions& options, std::optional<Size> size,
                       const std::string& perInput)
    : patterns_(withNameInFolder(patterns, options.frames.has_value())),
      inputs_(std::move(inputs)),
      options_(options),
      range_(options.frames.value_or(FrameRange())),
      video_(isVideo(patterns_.color)) {
  patterns_.checkFormats();
  if (video_) checkVideo(size);
  checkDistinct(perInput);
  const Outputs first = outputsOf(0, range_.first);
  // A still's folder is not made, since its name is more likely a slip.
  const bool makesFolders = isBatch() || first.paths() != patterns.paths();
  for (const std::string& path : first.paths()) {
    if (makesFolders) makeFoldersFor(path);
    checkWritable(path);
  }
}

void OutputPlan::checkVideo(std::optional<Size> size) const {
  if (!options_.frames) throw UsageError("a video needs a sequence; give --frames A-B");
  if (options_.shard.count > 1 && inputs_.size() == 1) {
    throw UsageError("--shard cannot split one video; write numbered images, and join them");
  }
  if (size && (size->width % 2 != 0 || size->height % 2 != 0) &&
      lowerCase(patterns_.color).ends_with(".mp4")) {
    throw UsageError(
        fmt::format("--size: the sides of an MP4 must be even, not {}", sizeText(*size)));
  }
}

void OutputPlan::checkDistinct(const std::string& perInput) const {
  for (const std::string& pattern : patterns_.paths()) {
    if (!options_.frames || isVideo(pattern) || pattern.find('#') != std::string::npos) continue;
    throw UsageError(fmt::format("'{}' has no #### for the frame's number", pattern));
  }
  OutputClaims claims;
  for (std::size_t input = 0; input < inputs_.size(); ++input) {
    if (!perInput.empty()) claims.claim(named(perInput, inputs_[input]));
    for (std::uint32_t frame = range_.first; frame <= range_.last; ++frame) {
      Outputs outputs = outputsOf(input, frame);
      if (video_ && frame != range_.first) outputs.color.clear();
      for (const std::string& path : outputs.paths()) claims.claim(path);
    }
  }
}

std::uint64_t OutputPlan::imageCount() const {
  const Shard& shard = options_.shard;
  return video_ ? shard.shareOf(inputs_.size()) * range_.count()
                : shard.shareOf(inputs_.size() * range_.count());
}

Outputs OutputPlan::outputsOf(std::size_t input, std::uint32_t frame) const {
  return patterns_.with([&](const std::string& pattern) {
    if (options_.frames && !isVideo(pattern))
      return named(numbered(pattern, frame), inputs_[input]);
    // Inputs are numbered only if they are not named.
    const std::string path = named(pattern, inputs_[input]);
    return path == pattern && inputs_.size() > 1 ? numbered(path, input) : path;
  });
}

std::vector<std::uint32_t> OutputPlan::dueFrames(std::size_t input, Progress& progress) const {
  std::vector<std::uint32_t> frames;
  if (patterns_.paths().empty()) return frames;
  for (std::uint32_t offset = 0; offset < range_.count(); ++offset) {
    // A video is one output, whatever goes with its frames.
    if (options_.shard.owns(video_ ? input : input * range_.count() + offset))
      frames.push_back(range_.first + offset);
  }
  const auto isDone = [&](std::uint32_t frame) { return outputsOf(input, frame).allExist(); };
  if (!options_.skipExisting || (video_ && !std::ranges::all_of(frames, isDone))) return frames;
  std::erase_if(frames, [&](std::uint32_t frame) {
    if (!isDone(frame)) return false;
    progress.skip({.file = inputs_[input]}, outputsOf(input, frame).paths());
    return true;
  });
  return frames;
}

}  // namespace weft::app
