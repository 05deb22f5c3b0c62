#include "batch/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <iostream>
#include <utility>

#include "batch/report.hpp"
#include "frame_timer.hpp"
#include "values.hpp"

namespace weft::app {
namespace {

std::string clockText(double seconds) {
  const long whole = std::lround(seconds);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

/// Makes the exception that is being handled name the job's line, or else some file.
Error placed(const Origin& origin) {
  const ErrorContext place{.file = origin.file,
                           .line = origin.line,
                           .remedy = origin.scene.empty() ? "" : "the scene is " + origin.scene};
  try {
    throw;
  } catch (const Error& error) {
    return origin.line == 0 ? error.within(place) : Error(error.code(), error.what(), place);
  } catch (const std::exception& error) {
    return {ErrorCode::InvalidArgument, error.what(), place};
  }
}

}  // namespace

double Tally::imagesPerSecond() const {
  if (written < 2 || lastImageMs <= firstImageMs) return 0;
  return 1000 * static_cast<double>(written - 1) / (lastImageMs - firstImageMs);
}

Progress::Progress(std::optional<std::uint64_t> total, bool isBatch, bool events)
    : total_(total), isBatch_(isBatch), events_(events), isTerminal_(isatty(STDERR_FILENO) != 0) {
  if (!isBatch) return;
  outerHandler_ = setWarningHandler([this](std::string_view message) {
    const std::scoped_lock lock(mutex_);
    print(fmt::format("weft: warning: {}\n", message));
  });
}

Progress::~Progress() {
  if (isBatch_) setWarningHandler(std::move(outerHandler_));
  print("");
}

void Progress::succeed(const Origin& origin, const std::vector<std::string>& files,
                       std::string_view status) {
  const std::scoped_lock lock(mutex_);
  tally_.lastImageMs = millisecondsSinceStart();
  if (tally_.written++ == 0) tally_.firstImageMs = shownMs_ = tally_.lastImageMs;
  if (events_) std::cout << eventLine(status, origin, files) << std::flush;
  if (isBatch_) showStatus();
}

void Progress::skip(const Origin& origin, const std::vector<std::string>& files) {
  const std::scoped_lock lock(mutex_);
  ++tally_.skipped;
  if (events_) std::cout << eventLine("skipped", origin, files) << std::flush;
}

void Progress::fail(const Origin& origin, std::uint64_t images) {
  const Error error = placed(origin);
  const std::scoped_lock lock(mutex_);
  tally_.failed += images;
  if (events_) std::cout << eventLine("failed", origin, {}, error.what()) << std::flush;
  if (isBatch_) {
    print(errorLine(error));
  } else {
    failure_ = std::current_exception();
  }
}

void Progress::discard(std::uint64_t images) {
  const std::scoped_lock lock(mutex_);
  tally_.written -= images;
  tally_.failed += images;
}

Progress::Timer::~Timer() {
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start_;
  const std::scoped_lock lock(progress_.mutex_);
  progress_.tally_.phases.*phase_ += time.count();
}

Tally Progress::finish() {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  if (isBatch_ && tally_.failed == 0) {
    print(fmt::format("weft: {} written and {} skipped, in {}\n", tally_.written, tally_.skipped,
                      clockText(millisecondsSinceStart() / 1000)));
  }
  return tally_;
}

void Progress::print(std::string_view message) {
  constexpr std::string_view eraseLine = "\r\x1b[K";
  std::cerr << fmt::format("{}{}", std::exchange(statusIsOpen_, false) ? eraseLine : "", message);
}

/// A terminal has one line that is redrawn, and a log gets a new one now and then.
void Progress::showStatus() {
  if (tally_.lastImageMs - shownMs_ < (isTerminal_ ? 200 : 10'000)) return;
  shownMs_ = tally_.lastImageMs;
  const std::uint64_t done = tally_.written + tally_.skipped + tally_.failed;
  const double rate = tally_.imagesPerSecond();
  std::string status =
      fmt::format("weft: {} images, {:.{}f} a second", done, rate, rate < 10 ? 2 : 0);
  if (total_ && *total_ >= done && rate > 0) {
    status = fmt::format("weft: {} of {} images, {:.{}f} a second, {} left", done, *total_, rate,
                         rate < 10 ? 2 : 0, clockText(static_cast<double>(*total_ - done) / rate));
  }
  print(isTerminal_ ? status : status + '\n');
  statusIsOpen_ = isTerminal_;
}

}  // namespace weft::app
