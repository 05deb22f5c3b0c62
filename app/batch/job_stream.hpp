#pragma once

#include "batch/line_reader.hpp"
#include "batch/render_command.hpp"

namespace weft::app {

/// The lines of `--jobs`, which are run for each scene in turn.
class JobStream {
 public:
  /// The options must outlive it. Throws UsageError, or FileUnreadable.
  explicit JobStream(const RenderOptions& options);

  /// This shard's, unless the lines come from a pipe.
  [[nodiscard]] std::optional<std::uint64_t> imageCount() const;

  /// Calls `run` with each of this shard's jobs for a scene. A line that is wrong, is finished
  /// already or makes `run` throw goes to `progress`.
  void forEach(std::size_t scene, const Job& defaults, Progress& progress,
               const std::function<void(const Job&)>& run,
               const std::function<void()>& beforeWaiting);

  /// Of each scene in this shard; at least 1, so that a scene's failure counts.
  [[nodiscard]] std::uint64_t imagesOfScene() const;

 private:
  Job read(const std::string& line, std::uint64_t number, std::size_t scene, Job job);

  const RenderOptions& options_;
  Outputs patterns_;
  std::optional<std::uint64_t> lineCount_;
  OutputClaims claims_;
};

}  // namespace weft::app
