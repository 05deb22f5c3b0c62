#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include <weft/renderer/view.hpp>

namespace weft::app {

/// Where a reported number comes from.
namespace tag {
inline constexpr std::string_view derived = "Derived";    ///< Sizes, formats or other figures.
inline constexpr std::string_view gated = "Gated";        ///< It needs what the device lacks.
inline constexpr std::string_view measured = "Measured";  ///< A clock, under the Conditions.
inline constexpr std::string_view authored = "Authored";  ///< Someone chose it.

/// For a time that needs timestamps.
constexpr std::string_view ofGpuTime(bool available) {
  return available ? measured : gated;
}
}  // namespace tag

/// What a measurement means nothing without.
struct Conditions {
  static constexpr std::string_view statistic = "median";

  AdapterInfo adapter{};
  FrameReport frame{};  ///< The last one.
  std::uint32_t warmUp = 0;
  std::uint32_t frames = 0;

  [[nodiscard]] double renderScale() const;
  [[nodiscard]] std::vector<std::string> enabledModules() const;
};

std::string toText(const Conditions& conditions);

}  // namespace weft::app
