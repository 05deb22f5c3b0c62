#pragma once

#include <optional>
#include <string>
#include <vector>

#include "session.hpp"

namespace weft::viewer {

/// GPU times, averaged over the last few frames so that they can be read.
class SteadyTimes {
 public:
  void update(const Session& session);

  [[nodiscard]] std::optional<double> frame() const { return frame_; }
  /// For an index in the passes of the session's report.
  [[nodiscard]] std::optional<double> pass(std::size_t index) const;

 private:
  std::optional<std::uint64_t> run_;
  std::optional<double> frame_;
  std::vector<GpuTimes::Pass> passes_;
};

/// The last frame's modules, passes and resources. A click shows a texture.
class GraphPanel {
 public:
  void draw(Session& session, const SteadyTimes& times);

 private:
  std::size_t page_ = 1;
};

}  // namespace weft::viewer
