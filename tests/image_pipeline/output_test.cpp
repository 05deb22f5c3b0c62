// Tone maps, grading, encodings, dither and FXAA.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <array>
#include <cmath>
#include <weft/scene/shapes.hpp>

#include "stage.hpp"

namespace weft::test {
namespace {

/// Rows, as they are published.
dvec3 times(const std::array<dvec3, 3>& rows, const dvec3& color) {
  return {dot(rows[0], color), dot(rows[1], color), dot(rows[2], color)};
}

dvec3 khronosNeutral(dvec3 color) {
  const double x = std::min({color.r, color.g, color.b});
  color -= x <= 0.08 ? x - x * x / 0.16 : 0.04;
  const double peak = std::max({color.r, color.g, color.b});
  if (peak <= 0.76) return color;
  const double newPeak = 1 - 0.24 * 0.24 / (peak + 1 - 2 * 0.76);
  const double g = 1 / (0.15 * (peak - newPeak) + 1);
  return color * (newPeak / peak) * g + newPeak * (1 - g);
}

dvec3 minimalAgx(dvec3 color) {
  const std::array inset{dvec3(0.84247906, 0.07843360, 0.07922375),
                         dvec3(0.04232824, 0.87846864, 0.07916613),
                         dvec3(0.04237565, 0.07843360, 0.87914297)};
  const dvec3 stops = log2(max(times(inset, color), 1e-12) / 0.18);
  const dvec3 x = clamp((stops + 10.0) / 16.5, 0.0, 1.0);
  dvec3 curve(0);
  for (const double factor : {15.5, -40.14, 31.96, -6.868, 0.4298, 0.1191, -0.00232}) {
    curve = curve * x + factor;
  }
  return pow(max(curve * inverse(dmat3(inset[0], inset[1], inset[2])), 0.0), dvec3(2.2));
}

dvec3 hillAces(dvec3 color) {
  const dvec3 v = times({dvec3(0.59719, 0.35458, 0.04823), dvec3(0.07600, 0.90834, 0.01566),
                         dvec3(0.02840, 0.13383, 0.83777)},
                        color / 0.6);
  return times(
      {dvec3(1.60475, -0.53108, -0.07367), dvec3(-0.10208, 1.10813, -0.00605),
       dvec3(-0.00327, -0.07276, 1.07602)},
      (v * v + 0.0245786 * v - 0.000090537) / (0.983729 * v * v + 0.4329510 * v + 0.238081));
}

TEST(ToneMaps, FollowTheirPublishedFormulas) {
  const std::array<std::pair<const char*, dvec3 (*)(dvec3)>, 5> curves{{
      {"neutral", khronosNeutral},
      {"agx", minimalAgx},
      {"aces", hillAces},
      {"reinhard", [](dvec3 color) { return color / (1.0 + color); }},
      {"none", [](dvec3 color) { return color; }},
  }};
  // 27 hues, black among them, over 31 stops.
  const Pixels colors = [](std::uint32_t x, std::uint32_t y) {
    const vec3 hue(uvec3(y, y / 3, y / 9) % 3U);
    return vec4(hue * hue * std::exp2(static_cast<float>(x) - 18), 1);
  };
  Stage stage({{"output.color", "linear"}}, Format::RGBA32Float);
  stage.paint(colors);
  for (const auto& curve : curves) {
    change(stage.view, {{"tonemap", curve.first}});
    const auto expected = [&](std::uint32_t x, std::uint32_t y) {
      return vec4(clamp(curve.second(dvec3(colors(x, y))), 0.0, 1.0), 1);
    };
    EXPECT_TRUE(matches(stage.still(), expected, 2e-4F)) << curve.first;
  }
}

TEST(Grading, BalancesWhiteAndScalesContrastAndSaturation) {
  const auto graded = [](Changes changes, vec3 color) {
    return vec3(Stage(changes).paint(vec4(color, 1)).still().at(0, 0));
  };
  // CIE illuminant A in linear sRGB. D65 lies a little off the black bodies' locus.
  EXPECT_TRUE(near(graded({{"grade.temperature", "2856"}}, {1.845, 0.826, 0.233}), vec3(1), 0.06F));
  const vec3 tinted = graded({{"grade.tint", "1"}}, vec3(1));
  EXPECT_NEAR(tinted.g / tinted.r, 0.5, 2e-3);
  EXPECT_TRUE(near(graded({{"grade.saturation", "0"}}, {0, 1, 0}), vec3(0.7152F), 1e-3F));
  EXPECT_TRUE(near(graded({{"grade.contrast", "2"}}, {0, 0.18, 0.36}), {0, 0.18, 0.72}, 2e-3F));
}

/// Copies `presentedColor`, with a colour of its own in the top left pixel.
std::shared_ptr<RenderModule> overlay() {
  using FrameResources::presentedColor;
  static const Shader shader = Shader::fromText(R"(
    #include "weft/pixel_pass.wgsl"
    var presentedColor: texture_2d<f32>;
    fn shadePixel(pixel: vec2u) -> vec4f {
      let below = textureLoad(presentedColor, pixel, 0);
      return select(below, vec4f(1.0, 0.2, 0.0, 1.0), all(pixel == vec2u(0u)));
    })");
  return moduleOf({.type = "Overlay", .reads = {{presentedColor}}, .writes = {presentedColor}},
                  [](ModuleContext& context) {
                    context.graph.addPass("Overlay", [&](PassBuilder& pass) {
                      context.read(pass, presentedColor);
                      context.present(pass, shader);
                    });
                  });
}

TEST(Output, EncodesOnceForUnormAndSrgbTargets) {
  Scene scene;
  addShape(scene, shapes::quad(vec2(4)), unlit(grey(srgbToLinear(128 * step8))));
  for (const Format format : {Format::RGBA8Unorm, Format::RGBA8UnormSrgb, Format::RGB10A2Unorm}) {
    View view = fullView({{"bloom.enabled", "true"}, {"dither", "true"}}, format);
    EXPECT_TRUE(matches(still(scene, view), grey(128 * step8), 0.4F * step8));
    pipelineOf(view).append(overlay());
    EXPECT_TRUE(near(still(scene, view).at(9, 9), grey(128 * step8), 0.4F * step8));
  }
}

TEST(Output, AnAppendedModuleDrawsOutsideExposureAndBloom) {
  Stage stage({{"exposure.mode", "auto"},
               {"exposure.ev", "2"},
               {"bloom.enabled", "true"},
               {"tonemap", "aces"},
               {"aa", "fxaa"},
               {"dither", "true"}},
              Format::RGBA8Unorm);
  Image expected = stage.paint(grey(0.001F)).still();
  expected.set(0, 0, {1, 0.2, 0, 1});
  pipelineOf(stage.view).append(overlay());
  EXPECT_TRUE(matches(stage.still(), expected, 0));
}

TEST(Output, ToneMapsStraightColour) {
  const auto centre = [](float alpha) {
    Scene scene;
    addShape(scene, shapes::quad(vec2(1)), unlit({1, 0.4, 0.1, alpha}));
    View view = fullView({{"background", "transparent"},
                          {"tonemap", "neutral"},
                          {"exposure.ev", "2"},
                          {"bloom.enabled", "true"}},
                         Format::RGBA8Unorm);
    return still(scene, view).at(16, 16);
  };
  EXPECT_TRUE(near(centre(0.5F), vec4(vec3(centre(1)), 0.5F), 1.01F * step8));
}

/// A sphere over nothing has a clear corner, a solid middle, and a soft edge of its own colour.
void expectCutOut(const Image& image, bool smooth) {
  EXPECT_EQ(image.at(0, 0).a, 0);
  EXPECT_EQ(image.at(16, 16).a, 1);
  int partial = 0;
  for (std::uint32_t index = 0; index < image.size().area(); ++index) {
    const vec4 pixel = image.at(index % 32, index / 32);
    if (pixel.a == 0) continue;
    partial += pixel.a < 1 ? 1 : 0;
    ASSERT_TRUE(near(vec3(pixel), vec3(image.at(16, 16)), 2.01F * step8)) << pixel.a;
  }
  EXPECT_EQ(partial > 20, smooth);
}

TEST(Output, AlphaSurvivesEveryCombination) {
  Scene scene;
  addShape(scene, shapes::sphere(0.6F, 32), unlit({0.9, 0.4, 0.1, 1}));
  for (const std::string_view aa : {"none", "fxaa", "taa"}) {
    for (const char* bloom : {"false", "true"}) {
      for (const char* mode : {"manual", "auto"}) {
        SCOPED_TRACE(testing::Message() << aa << ' ' << bloom << ' ' << mode);
        View view = fullView({{"background", "transparent"},
                              {"tonemap", "neutral"},
                              {"dither", "true"},
                              {"aa", aa},
                              {"bloom.enabled", bloom},
                              {"exposure.mode", mode}},
                             Format::RGBA8Unorm);
        for (int frame = 0; frame < 7; ++frame) nextFrame(scene, view);
        expectCutOut(nextFrame(scene, view), aa != "none");
        expectCutOut(still(scene, view, 8), true);
      }
    }
  }
}

RC_GTEST_PROP(Output, IsFiniteForAnyPixelsAndSettings, ()) {
  Stage stage({{"bloom.enabled", "true"}, {"exposure.mode", "auto"}, {"aa", "fxaa"}},
              Format::RGBA16Float, {4, 4});
  change(stage.view,
         {{"tonemap", "neutral"}, {"output.color", *rc::gen::element("scene", "srgb")}});
  for (const char* key :
       {"exposure.ev", "bloom.intensity", "bloom.threshold", "bloom.limit", "grade.temperature",
        "grade.tint", "grade.contrast", "grade.saturation"}) {
    const SettingInfo& setting = findSetting(key);
    stage.view.settings.setValue(setting, *rc::gen::element(setting.min, setting.max));
  }
  const auto value = rc::gen::element(0.0F, 1e-7F, 0.5F, 1.0F, 65504.0F, -3.0F, INFINITY, NAN);
  const Image image =
      stage.paint([&](auto, auto) { return vec4{*value, *value, *value, *value}; }).still();
  for (std::uint32_t index = 0; index < 16; ++index) {
    const vec4 pixel = image.at(index % 4, index / 4);
    RC_ASSERT(std::isfinite(pixel.r + pixel.g + pixel.b));
    RC_ASSERT(pixel.a >= 0 && pixel.a <= 1);
  }
}

TEST(Output, StoresWhatItsSettingsSay) {
  const auto stored = [](const char* color, const char* alpha) {
    Stage stage({{"tonemap", "reinhard"}, {"output.color", color}, {"output.alpha", alpha}});
    return stage.paint(grey(3) / 2.0F).still().at(0, 0);
  };
  const float srgb = linearToSrgb(0.75F);
  EXPECT_TRUE(near(stored("auto", "auto"), {vec3(1.5), 0.5}, 1e-3F));
  EXPECT_TRUE(near(stored("scene", "straight"), {vec3(3), 0.5}, 1e-3F));
  EXPECT_TRUE(near(stored("linear", "auto"), {vec3(0.375), 0.5}, 1e-3F));
  EXPECT_TRUE(near(stored("srgb", "auto"), {vec3(srgb), 0.5}, 1e-3F));
  EXPECT_TRUE(near(stored("srgb", "premultiplied"), {vec3(srgb / 2), 0.5}, 1e-3F));
}

TEST(Output, FloatTargetsKeepTheirRangeAndStayFinite) {
  const Changes brighter{{"exposure.ev", "4"}};
  EXPECT_EQ(Stage(brighter).paint(grey(32768)).still().at(0, 0).g, 65504);
  EXPECT_EQ(Stage(brighter, Format::RGBA32Float).paint(grey(32768)).still().at(0, 0).g, 524288);
  EXPECT_TRUE(matches(Stage().paint({1, 2, 3, 0}).still(), {1, 2, 3, 0}, 0));
}

TEST(Output, EveryBackgroundValueReachesTheTargetUnchanged) {
  for (const Format format : {Format::RGBA8Unorm, Format::RGBA8UnormSrgb}) {
    for (const char* aa : {"none", "fxaa"}) {
      Stage stage({{"aa", aa},
                   {"dither", "true"},
                   {"bloom.enabled", "true"},
                   {"exposure.mode", "auto"},
                   {"grade.temperature", "3000"},
                   {"tonemap", "agx"}},
                  format, {12, 12});
      stage.paint(vec4(0));
      for (int value = 0; value < 86; ++value) {
        stage.background = vec3(value, value + 85, value + 170) * step8;
        ASSERT_TRUE(matches(stage.still(), vec4(*stage.background, 1), 1e-6F)) << aa;
      }
    }
  }
}

TEST(Output, GlowNeverDarkensABackground) {
  Stage stage({{"bloom.enabled", "true"}, {"tonemap", "neutral"}}, Format::RGBA8Unorm);
  stage.background = vec3(1);
  stage.paint([](auto x, auto) { return x < 4 ? vec4(50, 0, 0, 1) : vec4(0); });
  EXPECT_TRUE(near(stage.still().at(5, 16), vec4(1), 0));
}

TEST(Dither, KeepsTheMeanOfADarkGradient) {
  const auto ramp = [](std::uint32_t x) { return (20 + static_cast<float>(x) / 16) * step8; };
  for (const char* aa : {"none", "fxaa"}) {
    Stage stage({{"dither", "true"}, {"aa", aa}}, Format::RGBA8Unorm, {32, 512});
    const Image image =
        stage.paint([&](auto x, auto) { return grey(srgbToLinear(ramp(x))); }).still();
    for (std::uint32_t x = 0; x < 32; ++x) {
      float sum = 0;
      for (std::uint32_t y = 0; y < 512; ++y) sum += image.at(x, y).g;
      EXPECT_NEAR(sum / 512, ramp(x), 0.07 * step8) << aa << " at " << x;
    }
  }
}

TEST(Dither, LeavesColoursThatTheTargetHoldsFlat) {
  const Pixels bytes = [](std::uint32_t x, auto) { return grey(static_cast<float>(x) * step8); };
  for (const char* aa : {"none", "fxaa"}) {
    Stage stage({{"dither", "true"}, {"aa", aa}}, Format::RGBA8Unorm, {256, 32});
    stage.paint([&](auto x, auto y) { return vec4(decoded(bytes(x, y)), 1); });
    EXPECT_TRUE(matches(stage.still(), bytes, 1e-6F)) << aa;
  }
}

/// The share of a pixel that lies under a shallow line.
float coverage(std::uint32_t along, std::uint32_t across) {
  const float line = 13 + (static_cast<float>(along) + 0.5F) / 6;
  return std::clamp(line - static_cast<float>(across), 0.0F, 1.0F);
}

TEST(Fxaa, BringsStairStepsCloseToTrueCoverage) {
  for (const bool upright : {false, true}) {
    const Pixels exact = [&](std::uint32_t x, std::uint32_t y) {
      return grey(upright ? coverage(y, x) : coverage(x, y));
    };
    const Image reference = imageOf({32, 32}, Format::RGBA32Float, exact);
    Stage stage({}, Format::RGBA8Unorm);
    stage.paint([&](auto x, auto y) { return round(exact(x, y)); });
    const double aliased = rootMeanSquareError(stage.still(), reference);
    change(stage.view, {{"aa", "fxaa"}});
    EXPECT_LT(rootMeanSquareError(stage.still(), reference), 0.55 * aliased);
  }
}

TEST(Fxaa, SmoothsAlphaWithoutAFringe) {
  for (const vec3 color : {vec3(0), vec3(1, 0.2, 0)}) {
    Stage stage({{"aa", "fxaa"}}, Format::RGBA8Unorm);
    stage.paint(
        [&](auto x, auto y) { return vec4(decoded(color), 1) * std::round(coverage(x, y)); });
    const Image image = stage.still();
    EXPECT_EQ(image.at(0, 0).a, 1);
    EXPECT_EQ(image.at(0, 31).a, 0);
    for (std::uint32_t x = 12; x < 18; ++x) {
      EXPECT_TRUE(near(vec3(image.at(x, 15)), color, step8));
      EXPECT_NEAR(image.at(x, 15).a, coverage(x, 15), 0.1);
    }
  }
}

}  // namespace
}  // namespace weft::test
