#pragma once

#include <chrono>
#include <cstdint>
#include <exception>
#include <mutex>
#include <optional>
#include <string>
#include <vector>
#include <weft/core/log.hpp>

namespace weft::app {

/// What asked for an image: a scene, or a line of a job file.
struct Origin {
  std::string file{};
  std::uint32_t line = 0;
  std::string scene{};  ///< Of a line that is run for several.
};

/// Where a run's time went, in milliseconds. All but the last are the rendering thread's.
struct PhaseTimes {
  double load = 0;      ///< Waiting for scenes.
  double render = 0;    ///< Posing, building frames and submitting them.
  double readback = 0;  ///< Waiting for the GPU, and copying pixels.
  double backlog = 0;   ///< Waiting for the writers.
  double write = 0;     ///< Encoding and writing, summed over the writers.
};

struct Tally {
  std::uint64_t written = 0;
  std::uint64_t skipped = 0;
  std::uint64_t failed = 0;
  double firstImageMs = 0;  ///< Since the process started, as is the next.
  double lastImageMs = 0;
  PhaseTimes phases{};

  /// After the first.
  [[nodiscard]] double imagesPerSecond() const;
};

/// Counts images, and tells the user of failures and of the time left. Any thread may call it.
class Progress {
 public:
  /// Outside a batch it prints nothing, and `finish` throws the failure.
  Progress(std::optional<std::uint64_t> total, bool isBatch, bool events);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// `status` is for `--events`.
  void succeed(const Origin& origin, const std::vector<std::string>& files,
               std::string_view status);
  void skip(const Origin& origin, const std::vector<std::string>& files);
  /// Reports the exception that is being handled, as the end of so many images.
  void fail(const Origin& origin, std::uint64_t images = 1);
  /// Counts images that were written, or were to be, as lost with a failure that was reported.
  void discard(std::uint64_t images);

  /// Adds its own lifetime to a phase.
  class Timer {
   public:
    Timer(Progress& progress, double PhaseTimes::* phase) : progress_(progress), phase_(phase) {}
    Timer(const Timer&) = delete;
    Timer& operator=(const Timer&) = delete;
    ~Timer();

   private:
    Progress& progress_;
    double PhaseTimes::* phase_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  };

  Tally finish();

 private:
  void print(std::string_view message);
  void showStatus();

  std::optional<std::uint64_t> total_;
  bool isBatch_;
  bool events_;
  bool isTerminal_;
  WarningHandler outerHandler_;

  std::mutex mutex_;
  Tally tally_;
  double shownMs_ = 0;
  bool statusIsOpen_ = false;
  std::exception_ptr failure_;
};

}  // namespace weft::app
