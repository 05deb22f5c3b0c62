#pragma once

#include <string>

namespace weft {

/// A regular file's bytes. Throws FileUnreadable with the system's reason.
std::string readFile(const std::string& path);

/// The same, less a leading byte-order mark.
std::string readTextFile(const std::string& path);

}  // namespace weft
