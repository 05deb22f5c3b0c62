// Exposure and bloom.
#include <cmath>
#include <limits>
#include <weft/scene/shapes.hpp>

#include "stage.hpp"

namespace weft::test {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();

/// `inside` in the middle `side` by `side` pixels of a 32 by 32 picture.
Pixels patch(std::uint32_t side, vec4 inside, vec4 outside) {
  return [=](std::uint32_t x, std::uint32_t y) {
    return x - (16 - side / 2) < side && y - (16 - side / 2) < side ? inside : outside;
  };
}

float middleOf(const Image& image) {
  return image.at(image.size().width / 2, image.size().height / 2).g;
}

TEST(Exposure, CompensationScalesEveryMode) {
  EXPECT_NEAR(middleOf(Stage({{"exposure.ev", "-2"}}).paint(grey(3)).still()), 0.75, 1e-3);
  Stage metered({{"exposure.mode", "auto"}, {"exposure.ev", "1"}});
  EXPECT_NEAR(middleOf(metered.paint(grey(3)).still()), 0.36, 0.005);
  // f/4 at 1/50 s and ISO 200 is EV100 = log2(400), which saturates at 480 nits.
  Stage camera({{"exposure.mode", "physical"},
                {"exposure.aperture", "4"},
                {"exposure.shutter", "0.02"},
                {"exposure.iso", "200"},
                {"exposure.ev", "1"}});
  EXPECT_NEAR(middleOf(camera.paint(grey(120)).still()), 0.5, 1e-3);
}

TEST(Exposure, MakesAWallMiddleGreyFromStarlightToSunlight) {
  View view = fullView({{"exposure.mode", "auto"}});
  for (const float lux : {1e-4F, 0.3F, 500.0F, 1e5F}) {
    Scene scene;
    addShape(scene, shapes::quad(vec2(4)), lambertian(vec3(0.5)));
    addSun(scene, {0, 0, -1}, lux);
    EXPECT_NEAR(middleOf(still(scene, view, 2)), 0.18, 0.004) << lux;
    view.resetHistory();
    EXPECT_NEAR(middleOf(nextFrame(scene, view)), 0.18, 0.004) << lux;
  }
}

TEST(Exposure, KeysOnTheGeometricMean) {
  Stage stage({{"exposure.mode", "auto"}});
  stage.paint([](std::uint32_t x, auto) { return grey(x < 16 ? 1 : 9); });
  EXPECT_NEAR(stage.still().at(0, 0).g, 0.18 / 3, 0.002);
}

TEST(Exposure, IgnoresWhatIsTransparentBlackFarDarkerOrBroken) {
  Stage stage({{"exposure.mode", "auto"}});
  for (const vec4 around : {vec4(0), grey(0), grey(notANumber), grey(-1)}) {
    EXPECT_NEAR(middleOf(stage.paint(patch(2, grey(40), around)).still()), 0.18, 0.004);
  }
  EXPECT_NEAR(middleOf(stage.paint(patch(12, grey(40), grey(0.01F))).still()), 0.18, 0.02);
  EXPECT_NEAR(stage.paint(patch(2, grey(infinity), grey(2))).still().at(0, 0).g, 0.18, 0.004);
  EXPECT_NEAR(middleOf(stage.paint(grey(40) / 2.0F).still()), 0.09, 0.002);
}

TEST(Exposure, AdaptsWithItsTimeConstantsAndHoldsWithoutAReading) {
  Stage stage({{"exposure.mode", "auto"}});
  const auto stopsOff = [&](float value, double time) {
    return std::log2(middleOf(stage.paint(grey(value)).frame(time)) / 0.18);
  };
  stage.paint(vec4(0)).frame(-0.1);
  EXPECT_NEAR(stopsOff(1, 0), 0, 0.03);
  EXPECT_NEAR(stopsOff(16, 0.05), 4 * std::exp(-0.05 / 0.25), 0.03);
  stage.paint(vec4(0)).frame(0.1);
  EXPECT_NEAR(stopsOff(16, 100), 4 * std::exp(-0.15 / 0.25), 0.03);
  stage.view.resetHistory();
  EXPECT_NEAR(stopsOff(16, 0), 0, 0.03);
  EXPECT_NEAR(stopsOff(1, 0.1), -4 * std::exp(-0.1), 0.03);
}

TEST(Exposure, RisesSteadilyToItsLimitAsAWallFadesToBlack) {
  Stage stage({{"exposure.mode", "auto"}, {"exposure.max_ev", "10"}}, Format::RGBA32Float, {4, 4});
  double time = 0;
  double before = std::log2(0.18) - 0.03;
  for (int frame = 0; frame < 120; ++frame) {
    // A probe that is too transparent to count shows the exposure, even when the wall is black.
    const float wall = std::exp2(-0.37F * static_cast<float>(frame));
    stage.paint([&](auto x, auto y) { return x + y == 0 ? vec4(0x1p-14F) : grey(wall); });
    const double stops = std::log2(stage.frame(time += 0.1).at(0, 0).g) + 14;
    ASSERT_GE(stops, before - 1e-4) << wall;
    ASSERT_LT(stops, before + 0.4) << wall;
    before = stops;
  }
  EXPECT_NEAR(before, 10, 0.01);
}

TEST(Exposure, RefusesCrossedLimits) {
  Stage stage({{"exposure.min_ev", "3"}, {"exposure.max_ev", "2"}});
  EXPECT_TRUE(fails(ErrorCode::InvalidConfiguration, [&] { stage.paint(grey(1)).still(); }));
}

TEST(Bloom, LeavesOrdinaryAndEvenlyBrightPicturesAlone) {
  Stage stage({{"bloom.enabled", "true"}});
  const Pixels ordinary = patch(8, grey(1), {0.25, 0, 0.5, 1});
  EXPECT_TRUE(matches(stage.paint(ordinary).still(), ordinary, 0));
  EXPECT_TRUE(matches(stage.paint({8, 2, 0.5, 1}).still(), {8, 2, 0.5, 1}, 0.01F));
}

TEST(Bloom, ThresholdFollowsExposure) {
  Stage stage({{"bloom.enabled", "true"}});
  const Image lit = stage.paint(patch(4, grey(16), grey(0))).still();
  EXPECT_GT(lit.at(20, 16).g, 0.01);
  change(stage.view, {{"exposure.ev", "-4"}});
  EXPECT_EQ(stage.still().at(20, 16).g, 0);
  EXPECT_TRUE(matches(stage.paint(patch(4, grey(256), grey(0))).still(), lit, 1e-3F));
}

/// The glow outside a bright, centred square, with the picture's width as the unit of length.
struct Halo {
  double energy = 0;
  dvec2 centre{0};
  double radius = 0;
};

Halo haloAt(Size size) {
  const auto offsetOf = [&](std::uint32_t x, std::uint32_t y) {
    return (dvec2(x, y) + 0.5 - dvec2(size.width, size.height) / 2.0) / double(size.width);
  };
  const auto isSource = [&](dvec2 at) { return std::max(std::abs(at.x), std::abs(at.y)) < 0.02; };
  double sourceArea = 0;
  Stage stage({{"bloom.enabled", "true"}}, Format::RGBA16Float, size);
  stage.paint([&](std::uint32_t x, std::uint32_t y) {
    sourceArea += isSource(offsetOf(x, y)) ? 1 : 0;
    return grey(isSource(offsetOf(x, y)) ? 32 : 0);
  });
  const Image image = stage.still();
  Halo halo;
  for (std::uint32_t index = 0; index < size.area(); ++index) {
    const dvec2 at = offsetOf(index % size.width, index / size.width);
    if (length(at) < 0.07) continue;
    const double value = image.at(index % size.width, index / size.width).g;
    halo.energy += value;
    halo.centre += value * at;
    halo.radius += value * length(at);
  }
  return {halo.energy / sourceArea, halo.centre / halo.energy, halo.radius / halo.energy};
}

TEST(Bloom, HasTheSameShapeAtEverySizeAndDoesNotShift) {
  const Halo reference = haloAt({480, 270});
  EXPECT_GT(reference.energy, 0.3);
  for (const Size size : {Size{128, 72}, Size{133, 75}, Size{251, 141}}) {
    const Halo halo = haloAt(size);
    EXPECT_NEAR(halo.energy / reference.energy, 1, 0.15) << size.width;
    EXPECT_NEAR(halo.radius / reference.radius, 1, 0.05) << size.width;
    EXPECT_LT(length(halo.centre) * size.width, 0.1) << size.width;
  }
}

TEST(Bloom, RendersTheThinnestPictures) {
  for (const Size size : {Size{1, 1}, Size{4096, 1}, Size{1, 300}, Size{3, 2}}) {
    Stage stage({{"bloom.enabled", "true"}, {"exposure.mode", "auto"}, {"exposure.ev", "5"}},
                Format::RGBA16Float, size);
    EXPECT_TRUE(matches(stage.paint(grey(7)).still(), grey(0.18F * 32), 0.1F)) << size.width;
  }
  EXPECT_LT(std::abs(haloAt({4096, 1}).centre.x) * 4096, 1);
}

TEST(Bloom, BoundsFirefliesAndDoesNotSpreadBrokenPixels) {
  Stage stage({{"bloom.enabled", "true"}}, Format::RGBA16Float, {128, 128});
  const auto withPixel = [&](float value) {
    Image image =
        stage.paint([&](auto x, auto y) { return grey(x == 64 && y == 64 ? value : 0.25F); })
            .still();
    EXPECT_TRUE(std::isfinite(middleOf(image)));
    image.set(64, 64, grey(0.25F));
    return image;
  };
  EXPECT_TRUE(matches(withPixel(notANumber), grey(0.25F), 0));
  EXPECT_TRUE(matches(withPixel(-infinity), grey(0.25F), 0));
  EXPECT_TRUE(matches(withPixel(infinity), grey(0.35F), 0.1001F));
  EXPECT_TRUE(matches(withPixel(60000), withPixel(1000), 0.005F));
}

TEST(Bloom, StaysBoundedAroundAHighlightAndABacklight) {
  for (const double towards : {-1.0, 1.0}) {
    Scene scene;
    addShape(scene, shapes::sphere(0.5F), {.metallic = 1, .roughness = 0});
    addSun(scene, {0, 0, towards}, 1000);
    View view = fullView({{"bloom.enabled", "true"}}, Format::RGBA16Float, {65, 65});
    const Image image = still(scene, view);
    EXPECT_TRUE(std::isfinite(middleOf(image)));
    for (std::uint32_t x = 0; x < 16; ++x) EXPECT_NEAR(image.at(x, 32).g, 0.01, 0.0101) << x;
  }
}

TEST(Bloom, ABrokenFrameLeavesNoTrace) {
  Stage stage({{"bloom.enabled", "true"}, {"exposure.mode", "auto"}});
  const Image clean = stage.paint(grey(2)).frame(0);
  stage.paint(patch(2, vec4(notANumber), grey(2))).frame(0.1);
  stage.paint(patch(2, vec4(infinity), grey(2))).frame(0.2);
  EXPECT_TRUE(matches(stage.paint(grey(2)).frame(0.3), clean, 1e-3F));
}

TEST(Bloom, GlowsOverNothingWithItsColourAndAFadingAlpha) {
  Stage stage({{"bloom.enabled", "true"}}, Format::RGBA8Unorm);
  const Image image = stage.paint(patch(4, {20, 5, 0, 1}, vec4(0))).still();
  EXPECT_EQ(image.at(16, 16).a, 1);
  EXPECT_EQ(image.at(0, 0).a, 0);
  EXPECT_GT(image.at(19, 16).a, image.at(22, 16).a);
  EXPECT_GT(image.at(22, 16).a, 0);
  EXPECT_TRUE(near(vec3(image.at(22, 16)), encoded({1, 0.25, 0}), 0.02F));

  stage.view.format = Format::RGBA16Float;
  change(stage.view, {{"bloom.intensity", "16"}});
  EXPECT_EQ(stage.still().at(19, 16).a, 1);
}

TEST(Bloom, FromEmissionIgnoresLitSurfacesAndNeedsAProducer) {
  const Changes selective{{"bloom.enabled", "true"}, {"bloom.from", "emissive"}};
  View view = fullView(selective);
  Scene scene;
  Material material = lambertian();
  material.emissive = {0, 1, 0};
  addShape(scene, shapes::quad(vec2(0.5)), material);
  addSun(scene, {0, 0, -1}, 50);
  const vec4 beside = still(scene, view).at(21, 16);
  EXPECT_EQ(beside.r, 0);
  EXPECT_GT(beside.g, 0.002);

  Material cover = unlit({0, 0, 0, 1});
  cover.alphaMode = AlphaMode::Blend;
  addShape(scene, shapes::quad(vec2(1)), cover, Transform{.translation = {0, 0, 1}});
  EXPECT_EQ(still(scene, view).at(21, 16).g, 0);

  EXPECT_TRUE(fails(ErrorCode::MissingWriter, [&] { Stage(selective).paint(grey(1)).still(); },
                    {"Bloom", "sceneEmissive"}));
}

}  // namespace
}  // namespace weft::test
