#pragma once

#include <weft/gpu/device.hpp>

#include "batch/progress.hpp"

namespace weft::app {

struct RenderReport {
  std::string output{};
  Size size{};  ///< Of the last image.
  std::uint32_t samples = 0;
  AdapterInfo adapter{};
};

/// Ends a run, and returns what goes to standard output. If any image failed, it prints that
/// itself, and throws.
std::string conclude(Progress& progress, const RenderReport& report, bool json);

/// What `--events` prints for an image.
std::string eventLine(std::string_view status, const Origin& origin,
                      const std::vector<std::string>& files, std::string_view error = {});

}  // namespace weft::app
