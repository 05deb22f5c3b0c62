#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include <weft/core/math.hpp>

namespace weft {

/// Colours sampled evenly over a domain, whose ends are the first and last samples of each axis.
struct LutTable {
  std::uint32_t size = 0;  ///< Samples along an axis; at least 2.
  vec3 domainMin{0};
  vec3 domainMax{1};
  std::vector<vec3> values{};

  bool operator==(const LutTable&) const = default;
};

/// A colour look-up table. With both parts, the curves shape the cube's input.
struct Lut {
  std::string title{};
  std::optional<LutTable> curves{};  ///< 1D: `size` values, each channel looked up by itself.
  std::optional<LutTable> cube{};    ///< 3D: `size`³ values, with red changing fastest.

  bool operator==(const Lut&) const = default;
};

/// Reads a `.cube` file in Adobe's or Resolve's dialect. Throws FileUnreadable, or FileMalformed
/// or LimitExceeded with the line.
Lut loadLut(const std::string& path);

/// The same from text, which errors call `name`.
Lut parseLut(std::string_view text, const std::string& name);

}  // namespace weft
