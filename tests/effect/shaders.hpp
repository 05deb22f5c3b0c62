#pragma once

#include <string>
#include <weft/effect/effect.hpp>

#include "support/pixels.hpp"

namespace weft::test {

/// One step of an 8-bit channel, with room for rounding.
inline constexpr float step = 1.01F / 255;

/// A fragment shader in "mine.wgsl" that returns `color`, which is on line 3 if `declarations` has
/// one line.
inline Shader returning(const std::string& color, const std::string& declarations = "") {
  return Shader::fromText(declarations +
                              "\n@fragment fn effectFragment(input: EffectVertexOutput) -> "
                              "@location(0) vec4f {\n  return " +
                              color + ";\n}\n",
                          "mine.wgsl");
}

inline Effect effectOf(const std::string& color, const std::string& declarations = "") {
  return {device(), {.fragment = returning(color, declarations)}};
}

/// Of a pixel's centre, from the bottom left.
inline vec2 uvOf(std::uint32_t x, std::uint32_t y, Size size) {
  return {(x + 0.5) / size.width, 1 - (y + 0.5) / size.height};
}

}  // namespace weft::test
