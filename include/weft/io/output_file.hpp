#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace weft {

/// Writes a file whole, or throws FileUnwritable and leaves the earlier one as it was.
///
/// A replaced file keeps its permissions, and a symbolic link keeps pointing at it. Devices, pipes
/// and /dev/stdout are written directly.
void writeFile(const std::string& path, std::span<const std::byte> bytes);
void writeFile(const std::string& path, std::string_view text);

/// Throws what writeFile() would for a path that cannot be written, and changes nothing.
void checkWritable(const std::string& path);

}  // namespace weft
