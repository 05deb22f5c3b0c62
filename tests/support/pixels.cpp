#include "support/pixels.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>
#include <glm/geometric.hpp>

namespace weft::test {

const Device& device() {
  static const Device shared({.baseline = std::getenv("WEFT_BASELINE") != nullptr});
  return shared;
}

testing::AssertionResult near(vec4 actual, vec4 expected, float tolerance) {
  for (int channel = 0; channel < 4; ++channel) {
    if (std::abs(actual[channel] - expected[channel]) <= tolerance) continue;
    const auto text = [](vec4 v) { return fmt::format("({}, {}, {}, {})", v.x, v.y, v.z, v.w); };
    return testing::AssertionFailure()
           << text(actual) << " is not within " << tolerance << " of " << text(expected);
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult near(vec3 actual, vec3 expected, float tolerance) {
  return near(vec4(actual, 0), vec4(expected, 0), tolerance);
}

testing::AssertionResult matches(const Image& image,
                                 const std::function<vec4(std::uint32_t, std::uint32_t)>& expected,
                                 float tolerance) {
  if (image.size().empty()) return testing::AssertionFailure() << "the image is empty";
  for (std::uint32_t y = 0; y < image.size().height; ++y) {
    for (std::uint32_t x = 0; x < image.size().width; ++x) {
      testing::AssertionResult result = near(image.at(x, y), expected(x, y), tolerance);
      if (!result) return result << " at pixel (" << x << ", " << y << ")";
    }
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult matches(const Image& image, const Image& expected, float tolerance) {
  if (image.size() != expected.size()) return testing::AssertionFailure() << "the sizes differ";
  return matches(
      image, [&](std::uint32_t x, std::uint32_t y) { return expected.at(x, y); }, tolerance);
}

testing::AssertionResult matches(const Image& image, vec4 expected, float tolerance) {
  return matches(image, [&](std::uint32_t, std::uint32_t) { return expected; }, tolerance);
}

double rootMeanSquareError(const Image& image, const Image& reference) {
  double sum = 0;
  for (std::uint32_t y = 0; y < image.size().height; ++y) {
    for (std::uint32_t x = 0; x < image.size().width; ++x) {
      const vec3 difference(image.at(x, y) - reference.at(x, y));
      sum += glm::dot(difference, difference);
    }
  }
  return std::sqrt(sum / static_cast<double>(3 * image.size().area()));
}

Image imageOf(Size size, Format format,
              const std::function<vec4(std::uint32_t, std::uint32_t)>& pixel) {
  Image image(size, format);
  for (std::uint32_t y = 0; y < size.height; ++y) {
    for (std::uint32_t x = 0; x < size.width; ++x) image.set(x, y, pixel(x, y));
  }
  return image;
}

}  // namespace weft::test
