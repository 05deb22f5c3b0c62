#pragma once

#include <weft/renderer/renderer.hpp>

#include "batch/batch_options.hpp"
#include "batch/job.hpp"

namespace weft::app {

/// It has `scenes` and `outputs` in place of `scene` and `output`.
struct RenderOptions : SceneOptions {
  static constexpr std::uint32_t defaultTurnFrames = 120;

  std::vector<std::string> scenes{};
  Outputs outputs{};
  std::string idTable{};
  std::uint32_t samples = ImageOptions().samples;
  BatchOptions batch{};
  bool turntable = false;
  std::optional<std::uint32_t> turnFrames{};
  std::string jobs{};
  bool json = false;

  [[nodiscard]] bool isSequence() const { return batch.frames || turntable; }
  /// A turntable holds its pose unless a clip is named.
  [[nodiscard]] bool playsAnimation() const {
    return turntable ? edits.animation.has_value() : isSequence();
  }
  /// Of a sequence, at a frame of any range. For anything else, frame 0 is the command line's.
  [[nodiscard]] Pose poseAt(double frame) const;
};

std::string runRender(const RenderOptions& options);

}  // namespace weft::app
