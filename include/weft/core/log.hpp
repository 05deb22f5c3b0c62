#pragma once

#include <functional>
#include <string_view>

namespace weft {

using WarningHandler = std::function<void(std::string_view)>;

/// Reports something that Weft worked around. Any thread may call it.
void warn(std::string_view message);

/// Redirects the process's warnings, which go to standard error while the handler is empty.
/// Returns the handler that it replaces.
WarningHandler setWarningHandler(WarningHandler handler);

}  // namespace weft
