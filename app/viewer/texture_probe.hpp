#pragma once

#include <optional>
#include <vector>
#include <weft/gpu/buffer.hpp>
#include <weft/gpu/shader.hpp>

#include "texture_tap.hpp"

namespace weft::viewer {

/// What a captured image holds. The extremes and the mean leave out NaN and infinity.
struct Survey {
  vec4 least{0};
  vec4 greatest{0};
  vec4 mean{0};
  float leastNonZeroRed = 0;
  std::uint64_t nans = 0;  ///< Texels, as are the infinities.
  std::uint64_t infinities = 0;
  std::optional<uvec2> firstBad{};
};

/// How values become colours. As in probe.wgsl.
struct Look {
  static constexpr std::uint32_t color = 4;

  float black = 0;
  float white = 1;
  std::uint32_t channel = color;
  std::uint32_t encodes = 0;  ///< As sRGB.

  /// A range that shows the detail of that channel.
  static Look fitting(const Survey& survey, Format format, std::uint32_t channel);

  bool operator==(const Look&) const = default;
};

/// Looks into a capture without drawing the scene again. NaN is painted magenta, and infinity cyan.
/// It repeats no work while the capture and the question stay the same.
class TextureProbe {
 public:
  /// Call it whenever the capture's contents have changed. It must have bits.
  void examine(const Capture& capture);

  [[nodiscard]] const Survey& survey() const { return survey_; }
  const Texture& picture(const Look& look);
  /// One for each of the format's channels.
  const std::vector<double>& valuesAt(uvec2 texel);

 private:
  Capture capture_;
  Shader shader_;
  Buffer blocks_;
  Buffer texelBits_;
  Survey survey_;
  Texture picture_;
  std::optional<Look> painted_;
  std::optional<uvec2> asked_;
  std::vector<double> values_;
};

}  // namespace weft::viewer
