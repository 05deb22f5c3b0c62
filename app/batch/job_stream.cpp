#include "batch/job_stream.hpp"

#include <algorithm>
#include <filesystem>

#include "batch/output_plan.hpp"

namespace weft::app {

JobStream::JobStream(const RenderOptions& options)
    : options_(options), patterns_(withNameInFolder(options.outputs, true)) {
  patterns_.checkFormats();
  if (isVideo(patterns_.color)) throw UsageError("--jobs writes images, not a video");
  std::error_code ignored;
  if (options.jobs != "-" && !std::filesystem::is_other(options.jobs, ignored)) {
    LineReader lines(options.jobs);
    for (lineCount_ = 0; lines.next();) ++*lineCount_;
  } else if (options.scenes.size() > 1) {
    throw UsageError("--jobs: a pipe can be read only once, so it takes one scene");
  }
  if (options.idTable.empty()) return;
  for (const std::string& scene : options.scenes) claims_.claim(named(options.idTable, scene));
}

std::optional<std::uint64_t> JobStream::imageCount() const {
  if (!lineCount_) return std::nullopt;
  return options_.batch.shard.shareOf(*lineCount_ * options_.scenes.size());
}

std::uint64_t JobStream::imagesOfScene() const {
  return std::max<std::uint64_t>(options_.batch.shard.shareOf(lineCount_.value_or(0)), 1);
}

void JobStream::forEach(std::size_t scene, const Job& defaults, Progress& progress,
                        const std::function<void(const Job&)>& run,
                        const std::function<void()>& beforeWaiting) {
  LineReader lines(options_.jobs);
  for (std::uint64_t number = 0; const auto line = lines.next(beforeWaiting); ++number) {
    const Origin origin{lines.name(), lines.number(),
                        options_.scenes.size() > 1 ? options_.scenes[scene] : ""};
    // Every shard reads every line, to know which files the others write.
    const bool owned = options_.batch.shard.owns(scene * lineCount_.value_or(0) + number);
    std::vector<std::string> claimed;
    try {
      Job job = read(*line, number, scene, defaults);
      job.origin = origin;
      if (!owned) continue;
      if (options_.batch.skipExisting && job.outputs.allExist()) {
        progress.skip(origin, job.outputs.paths());
      } else {
        claimed = job.outputs.paths();
        run(job);
      }
    } catch (const std::exception&) {
      // A later line may try again.
      for (const std::string& path : claimed) claims_.release(path);
      if (owned) progress.fail(origin);
    }
  }
}

Job JobStream::read(const std::string& line, std::uint64_t number, std::size_t scene, Job job) {
  job.outputs = patterns_.with([&](const std::string& path) { return numbered(path, number); });
  job = parseJob(line, std::move(job));
  job.outputs = job.outputs.with(
      [&](const std::string& path) { return named(path, options_.scenes[scene]); });
  const std::vector<std::string> paths = job.outputs.paths();
  if (paths.empty())
    throw UsageError("the job has no output; give it one, or give -o a pattern with ####");
  if (isVideo(job.outputs.color)) throw UsageError("a job writes images, not a video");
  job.outputs.checkFormats();
  for (const std::string& path : paths) {
    if (path.find('\0') != std::string::npos) throw UsageError("an output's name holds a NUL");
    claims_.claim(path);
  }
  return job;
}

}  // namespace weft::app
