#pragma once

#include <span>
#include <vector>
#include <weft/pipeline/render_module.hpp>

namespace weft {

/// An enabled module in one frame.
struct ModuleUse {
  const ModuleDesc* desc = nullptr;
  std::span<const Name> requirements{};
};

bool writes(const ModuleDesc& module, Name key);

/// The order in which modules, given as authored, add their passes. Of those whose inputs are
/// ready, the earliest authored goes next.
///
/// Throws MissingWriter, Cycle, or ConflictingWriters for a write that could never be seen. The
/// last write of `sink` always is.
std::vector<std::uint32_t> orderModules(std::span<const ModuleUse> modules, Name sink);

/// Throws UndeclaredAccess if a module's value was lost because the module did not declare the
/// write, which would have been ordered against the key's other writers.
void checkUndeclaredWrites(std::span<const ModuleUse> modules, const Blackboard& blackboard);

}  // namespace weft
