#pragma once

#include <optional>
#include <string>

#include "batch/batch_options.hpp"
#include "effect_files.hpp"

namespace weft::app {

struct EffectOptions {
  std::string file{};
  std::string output{};  ///< Empty opens a window.
  Size size{1280, 720};
  double time = 0;  ///< Of frame 0.
  BatchOptions batch{.fps = 60};
  EffectArguments arguments{};
  std::optional<NormalizedRect> scissor{};
  DeviceOptions device{};
  bool json = false;
};
std::string runEffect(const EffectOptions& options);

/// Throws UsageError.
NormalizedRect parseScissor(std::string_view text);

}  // namespace weft::app
