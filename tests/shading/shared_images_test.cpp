// Images of one size become layers of one texture, which must never show.
#include <weft/core/color.hpp>
#include <weft/scene/shapes.hpp>

#include "support/opaque_paths.hpp"

namespace weft::test {
namespace {

constexpr std::uint32_t columns = 20;
/// More than a baseline device has layers.
constexpr std::uint32_t count = columns * columns;

/// Texels alternate between the colour and black, so that its mean is half the colour.
Image checks(Size size, vec3 color) {
  const vec3 encoded(linearToSrgb(color.r), linearToSrgb(color.g), linearToSrgb(color.b));
  return imageOf(size, Format::RGBA8Unorm,
                 [&](auto x, auto y) { return vec4((x + y) % 2 == 0 ? encoded : vec3(0), 1); });
}

vec3 colorOf(std::uint32_t index) {
  const std::uint32_t row = index / columns;
  return vec3(index % columns, row, index % 7) / float{columns};
}

/// Each pixel shows all of one material's image.
class SharedImages : public OnBothPaths {
 protected:
  void SetUp() override {
    for (std::uint32_t index = 0; index < count; ++index) {
      Material material = unlit(vec4(1));
      material.baseColorMap = {
          scene.addImage(checks({index % 9 == 0 ? 16U : 8U, 4}, colorOf(index)))};
      const std::uint32_t row = index / columns;
      const dvec2 place = dvec2(index % columns, row) - (columns - 1) / 2.0;
      addShape(scene, shapes::quad(), material, Transform{{place.x, -place.y, 0}});
      shown.push_back(colorOf(index));
    }
  }

  testing::AssertionResult showsEachMean() {
    const auto mean = [&](auto x, auto y) { return vec4(shown.at(y * columns + x) / 2.0F, 1); };
    return matches(still(scene, view), mean, 0.012F);
  }

  View view = viewOf(frontCamera(columns / 2.0), {columns, columns});
  std::vector<vec3> shown;
};

TEST_P(SharedImages, KeepTheirOwnTexelsAndMipsInAFewTextures) {
  const std::uint64_t before = device().counters().live.textures;
  EXPECT_TRUE(showsEachMean());
  EXPECT_LT(device().counters().live.textures, before + 20);
}

TEST_P(SharedImages, ChangeOneAtATime) {
  ASSERT_TRUE(showsEachMean());
  for (const Size size : {Size{8, 4}, Size{8, 4}, Size{2, 2}}) {
    shown[1] = vec3(1) - shown[1];
    scene.setImage({1}, checks(size, shown[1]));
    EXPECT_TRUE(showsEachMean());
  }

  Material material = scene.material({2});
  material.baseColorMap.image = {30};
  scene.setMaterial({2}, material);
  shown[2] = shown[30];
  EXPECT_TRUE(showsEachMean());
}

WEFT_ON_BOTH_PATHS(SharedImages);

}  // namespace
}  // namespace weft::test
