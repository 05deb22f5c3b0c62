#pragma once

#include <optional>
#include <string>
#include <vector>

#include "conditions.hpp"

namespace weft::app {

/// A frame as `weft graph` shows it.
struct FrameSummary {
  /// Milliseconds for each pass that runs; empty without timestamps.
  std::vector<double> passTimes{};
  Conditions conditions{};

  [[nodiscard]] const GraphReport& graph() const { return *conditions.frame.graph; }
  [[nodiscard]] std::optional<double> timeOf(std::size_t pass) const {
    return pass < passTimes.size() ? std::optional(passTimes[pass]) : std::nullopt;
  }
};

std::string toText(const FrameSummary& summary);
/// For Graphviz: passes as boxes within their modules, and each version of a resource as an oval.
std::string toDot(const FrameSummary& summary);

}  // namespace weft::app
