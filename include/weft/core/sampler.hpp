#pragma once

#include <cstdint>

namespace weft {

enum class Filter : std::uint8_t { Nearest, Linear };
enum class Wrap : std::uint8_t { Repeat, Clamp, Mirror };

/// How a texture is sampled. Equal descriptions share one sampler on the device.
struct Sampler {
  Filter magnify = Filter::Linear;
  Filter minify = Filter::Linear;
  Filter betweenMips = Filter::Linear;
  bool mips = true;  ///< False samples the top level alone.
  Wrap wrapU = Wrap::Repeat;
  Wrap wrapV = Wrap::Repeat;
  std::uint8_t anisotropy = 1;  ///< Counts on a GPU, when all three filters are linear.
  bool compare = false;         ///< For depth: passes where the reference is at least the texel.

  [[nodiscard]] bool isTrilinear() const {
    return mips && magnify == Filter::Linear && minify == Filter::Linear &&
           betweenMips == Filter::Linear;
  }
  bool operator==(const Sampler&) const = default;
};

}  // namespace weft
