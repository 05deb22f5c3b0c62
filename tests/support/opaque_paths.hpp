#pragma once

#include <string>

#include "support/rendering.hpp"

namespace weft::test {

/// A fixture whose tests run on each opaque path. Derive from it, and name the class in
/// WEFT_ON_BOTH_PATHS.
class OnBothPaths : public testing::TestWithParam<std::string> {
 public:
  static View viewOf(const Camera& camera = frontCamera(), Size size = {32, 32}) {
    View view = plainView(camera, size);
    view.settings.set("opaque.path", GetParam());
    return view;
  }

  [[nodiscard]] Image render(const Camera& camera = frontCamera(), Size size = {32, 32}) const {
    View view = viewOf(camera, size);
    return still(scene, view);
  }

  Scene scene;
};

/// Where the centre of a pixel of `frontCamera()` meets the plane z = 0.
inline dvec3 planePoint(std::uint32_t x, std::uint32_t y, std::uint32_t side = 32) {
  return {(x + 0.5) * 2 / side - 1, 1 - (y + 0.5) * 2 / side, 0};
}

}  // namespace weft::test

#define WEFT_ON_BOTH_PATHS(Fixture)                                                  \
  INSTANTIATE_TEST_SUITE_P(Paths, Fixture, testing::Values("visibility", "forward"), \
                           [](const auto& path) { return path.param; })
