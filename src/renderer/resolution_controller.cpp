#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <weft/core/error.hpp>
#include <weft/renderer/resolution_controller.hpp>

namespace weft {
namespace {

// Shares of the target.
constexpr double tooSlow = 1.05;
constexpr double aim = 0.95;
constexpr double spare = 0.8;

// Seconds.
constexpr double smoothing = 0.25;
constexpr double slowFor = 0.25;
constexpr double spareFor = 1.5;
constexpr double cooldown = 1;
constexpr double blindPatience = 4;
constexpr double mostPatience = 64;

/// Costs that differ by less than this share are taken to agree.
constexpr double agreement = 0.15;

bool isPositive(double value) {
  return value > 0 && std::isfinite(value);
}

}  // namespace

ResolutionController::ResolutionController(const Options& options)
    : options_(options),
      scale_(options.maxScale),
      patience_(options.timestamps ? spareFor : blindPatience) {
  if (isPositive(options.targetMs) && isPositive(options.minScale) &&
      isPositive(options.maxScale) && options.minScale <= options.maxScale) {
    return;
  }
  throw Error(ErrorCode::InvalidConfiguration,
              fmt::format("{} ms cannot be held with scales from {} to {}", options.targetMs,
                          options.minScale, options.maxScale),
              {.remedy = "give finite, positive values, and the smaller scale first"});
}

bool ResolutionController::update(double milliseconds, double seconds) {
  if (!isPositive(milliseconds) || !isPositive(seconds)) return false;
  observe(milliseconds, seconds);
  if (cooling_ && now_.age < cooldown) return false;

  if (now_.smoothed <= tooSlow * options_.targetMs) older_ = newer_ = std::nullopt;
  double next = scale_;
  if (now_.over >= slowFor) {
    next = relieve();
  } else if (now_.under >= patience_) {
    next = scale_ + step;
  }
  next = std::clamp(next, options_.minScale, options_.maxScale);
  if (next == scale_) return false;

  if (!options_.timestamps) adjustPatience(next > scale_);
  scale_ = next;
  now_ = {};
  cooling_ = true;
  return true;
}

// A blind step up is a guess. Each that has to be taken back makes the next wait longer, until
// the scale that failed has held.
void ResolutionController::adjustPatience(bool rises) {
  if (!rises && rose_) {
    patience_ = std::min(4 * patience_, mostPatience);
    failedScale_ = scale_;
  } else if (rises && scale_ >= failedScale_) {
    patience_ = blindPatience;
  }
  rose_ = rises;
}

// The median of three drops a lone hitch, and the first frame at a new size, however long it is.
void ResolutionController::observe(double milliseconds, double seconds) {
  now_.last = {now_.last[1], now_.last[2], milliseconds};
  now_.age += seconds;
  if (++now_.count < now_.last.size()) return;
  const auto [a, b, c] = now_.last;
  const double cost = std::clamp(c, std::min(a, b), std::max(a, b));
  const double blend = now_.smoothed == 0 ? 1 : 1 - std::exp(-seconds / smoothing);
  now_.smoothed += (cost - now_.smoothed) * blend;

  // The average stays high for a while after a burst, so fast frames count against it.
  const double target = options_.targetMs;
  const bool slow = now_.smoothed > tooSlow * target && cost > target;
  now_.over = std::clamp(now_.over + (slow ? seconds : -seconds), 0.0, slowFor);
  if (now_.over == 0) now_.slowSum = now_.slowCount = 0;
  if (slow) {
    now_.slowSum += cost;
    ++now_.slowCount;
  }
  const bool fast = now_.smoothed < (options_.timestamps ? spare : tooSlow) * target;
  now_.under = fast ? now_.under + seconds : 0;
}

/// The scale to try when frames are too slow.
double ResolutionController::relieve() {
  // The average lags behind a load that has only just risen.
  const Point here{scale_, newer_ ? now_.smoothed : now_.slowSum / now_.slowCount};
  if (older_ && newer_) {
    const Fit fit = Fit::through(*older_, *newer_);
    if (std::abs(fit.at(scale_) - here.cost) > agreement * here.cost) {
      // The load has changed, so it is measured afresh.
      older_ = newer_ = std::nullopt;
      now_ = {};
      return scale_;
    }
    if (!fit.canReach(aim * options_.targetMs)) {
      // No scale would be fast enough. Pixels that cost next to nothing are given back.
      const bool free = fit.at(options_.maxScale) < (1 + agreement) * fit.at(scale_);
      return free ? scale_ + step : scale_;
    }
  }
  if (scale_ == options_.minScale) return scale_;

  // With one reading, all work is taken to be for pixels, which cannot overshoot.
  const Fit fit = newer_ ? Fit::through(*newer_, here) : Fit::through({}, here);
  older_ = std::exchange(newer_, here);
  return lowerBy(fit);
}

/// A fit that no third scale has confirmed is followed only so far.
double ResolutionController::lowerBy(const Fit& fit) const {
  const double cost = aim * options_.targetMs;
  const double wanted = fit.canReach(cost) ? std::sqrt((cost - fit.fixed) / fit.pixels) : scale_;
  return std::floor(std::clamp(wanted, scale_ - 8 * step, scale_ - 2 * step) / step) * step;
}

ResolutionController::Fit ResolutionController::Fit::through(const Point& a, const Point& b) {
  const double pixels = (b.cost - a.cost) / (b.scale * b.scale - a.scale * a.scale);
  return {pixels, a.cost - pixels * a.scale * a.scale};
}

}  // namespace weft
