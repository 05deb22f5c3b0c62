#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <weft/core/image.hpp>
#include <weft/gpu/device.hpp>

namespace weft::test {

/// One for the whole test program. With WEFT_BASELINE set, it has WebGPU's default features and
/// limits.
const Device& device();

/// Whether each channel is within `tolerance`.
testing::AssertionResult near(vec4 actual, vec4 expected, float tolerance);
testing::AssertionResult near(vec3 actual, vec3 expected, float tolerance);

/// Whether every pixel is.
testing::AssertionResult matches(const Image& image,
                                 const std::function<vec4(std::uint32_t, std::uint32_t)>& expected,
                                 float tolerance);
testing::AssertionResult matches(const Image& image, const Image& expected, float tolerance);
testing::AssertionResult matches(const Image& image, vec4 expected, float tolerance);

/// Over all pixels and the three colour channels.
double rootMeanSquareError(const Image& image, const Image& reference);

Image imageOf(Size size, Format format,
              const std::function<vec4(std::uint32_t, std::uint32_t)>& pixel);

}  // namespace weft::test
