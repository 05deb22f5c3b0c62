#pragma once

#include <string>
#include <string_view>
#include <weft/core/lut.hpp>

namespace weft {

/// Reads a `.cube` file in Adobe's or Resolve's dialect. Throws FileUnreadable, or FileMalformed
/// or LimitExceeded with the line.
Lut loadLut(const std::string& path);

/// The same from text, which errors call `name`.
Lut parseLut(std::string_view text, const std::string& name);

}  // namespace weft
