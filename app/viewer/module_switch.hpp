#pragma once

#include <string>
#include <vector>

#include "session.hpp"

namespace weft::viewer {

/// A module as the user can switch it: by the setting that it names in `disabledBy`, or else by
/// taking it out of the pipeline.
struct ModuleSwitch {
  ModuleStatus status{};  ///< One that is on may still have nothing to do.
  bool on = true;

  /// A module that others depend on stays on, and the session's notices say why.
  void flip(Session& session) const;
};

/// In the pipeline's order, with those that were taken out.
std::vector<ModuleSwitch> moduleSwitches(const Session& session);

}  // namespace weft::viewer
