#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "effect_files.hpp"

namespace weft::app {

struct FrameRange {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
};

struct EffectOptions {
  std::string file{};
  std::string output{};  ///< Empty opens a window.
  Size size{1280, 720};
  double time = 0;  ///< Of frame 0.
  std::optional<FrameRange> frames{};
  double fps = 60;
  EffectArguments arguments{};
  std::optional<NormalizedRect> scissor{};
  DeviceOptions device{};
  bool json = false;
};
std::string runEffect(const EffectOptions& options);

// These throw UsageError.
FrameRange parseFrameRange(std::string_view text);
double parseFrameRate(std::string_view text);
NormalizedRect parseScissor(std::string_view text);

}  // namespace weft::app
