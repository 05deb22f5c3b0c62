#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace weft {

/// Picks the render scale that holds a frame time. It knows nothing of GPUs or clocks: it is told
/// what each frame cost at the scale that it last gave. docs/temporal.md has the rules.
class ResolutionController {
 public:
  static constexpr double step = 1.0 / 32;

  struct Options {
    double targetMs = 1000.0 / 60;
    double minScale = 0.25;
    double maxScale = 1;
    /// The costs are GPU times. Otherwise they are intervals between frames, which a display may
    /// pad, so they show missed frames but not spare time.
    bool timestamps = true;

    bool operator==(const Options&) const = default;
  };

  /// Starts at the largest scale. Throws InvalidConfiguration unless the target and the scales are
  /// finite, positive and in order.
  explicit ResolutionController(const Options& options);

  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] double scale() const { return scale_; }

  /// A frame took `milliseconds`, and `seconds` have passed since the last. A reading that is not
  /// finite and positive is ignored. Returns whether the scale has changed.
  bool update(double milliseconds, double seconds);

 private:
  struct Point {
    double scale = 0;
    double cost = 0;
  };

  /// Cost as fixed work plus work for each pixel.
  struct Fit {
    double pixels = 0;  ///< At a scale of 1.
    double fixed = 0;

    static Fit through(const Point& a, const Point& b);
    [[nodiscard]] double at(double scale) const { return fixed + pixels * scale * scale; }
    [[nodiscard]] bool canReach(double cost) const { return pixels > 0 && fixed < cost; }
  };

  /// What has been seen at the present scale.
  struct Readings {
    std::array<double, 3> last{};
    std::uint64_t count = 0;
    double smoothed = 0;
    double age = 0;  ///< Seconds, as are the next two.
    double over = 0;
    double under = 0;
    double slowSum = 0;  ///< Of the costs that count towards `over`.
    double slowCount = 0;
  };

  void observe(double milliseconds, double seconds);
  void adjustPatience(bool rises);
  [[nodiscard]] double relieve();
  [[nodiscard]] double lowerBy(const Fit& fit) const;

  Options options_;
  double scale_;
  Readings now_;
  /// The last two scales that proved too slow, while frames still are.
  std::optional<Point> older_;
  std::optional<Point> newer_;
  bool cooling_ = false;
  bool rose_ = false;
  double failedScale_ = 0;
  double patience_;  ///< Seconds of spare time before a step up.
};

}  // namespace weft
