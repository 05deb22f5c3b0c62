#include <array>
#include <weft/core/format.hpp>

namespace weft {

const FormatInfo& infoOf(Format format) {
  using enum TexelKind;
  static constexpr auto table = std::to_array<FormatInfo>({
      {"r8unorm", 1, 1, Normalized},    {"rg8unorm", 2, 2, Normalized},
      {"rgba8unorm", 4, 4, Normalized}, {"rgba8unorm-srgb", 4, 4, Srgb},
      {"rgba8snorm", 4, 4, Normalized}, {"bgra8unorm", 4, 4, Normalized},
      {"bgra8unorm-srgb", 4, 4, Srgb},  {"rgb10a2unorm", 4, 4, Normalized},
      {"rg11b10ufloat", 4, 3, Float},   {"r16float", 2, 1, Float},
      {"rg16float", 4, 2, Float},       {"rgba16float", 8, 4, Float},
      {"r32float", 4, 1, Float},        {"rg32float", 8, 2, Float},
      {"rgba32float", 16, 4, Float},    {"r32uint", 4, 1, Uint},
      {"rg32uint", 8, 2, Uint},         {"rgba32uint", 16, 4, Uint},
      {"depth16unorm", 2, 1, Depth},    {"depth32float", 4, 1, Depth},
  });
  static_assert(table.size() == static_cast<std::size_t>(Format::Depth32Float) + 1);
  return table.at(static_cast<std::size_t>(format));
}

}  // namespace weft
