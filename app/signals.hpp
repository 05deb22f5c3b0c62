#pragma once

#include <string>
#include <vector>
#include <weft/renderer/view.hpp>

namespace weft::app {

/// A row of the signal table: what a resource's declaration and its uses say about it.
struct Signal {
  std::vector<std::string> producers{};  ///< The passes that run and write it.
  std::vector<std::string> consumers{};  ///< Those that need what it held.
  std::string format{};                  ///< A texture's, or "buffer" or "token".
  std::string lifetime{};                ///< "transient", "history" or "external".
  std::string disabledBy{};
};

/// Whether the pass needs what the resource held before it.
inline bool consumes(const GraphReport::Access& access) {
  return !access.writes || access.after;
}

/// One for each of the graph's resources.
std::vector<Signal> signalsOf(const FrameReport& frame);

}  // namespace weft::app
