#include <fmt/core.h>

#include <cstdio>
#include <sstream>
#include <weft/core/lut.hpp>

#include "stage.hpp"
#include "support/assets.hpp"

namespace weft::test {
namespace {

/// A .cube file that samples `function`.
std::string cubeOf(std::uint32_t size, const std::function<vec3(vec3)>& function) {
  std::string text = fmt::format("LUT_3D_SIZE {}\n", size);
  for (std::uint32_t index = 0; index < size * size * size; ++index) {
    const uvec3 corner = uvec3(index, index / size, index / size / size) % size;
    const vec3 value = function(vec3(corner) / static_cast<float>(size - 1));
    text += fmt::format("{} {} {}\n", value.r, value.g, value.b);
  }
  return text;
}

vec3 inverted(vec3 color) {
  return 1.0F - color;
}

TEST(Lut, ReadsAFileAsPeopleSaveIt) {
  std::string plain = "TITLE \"Warm look\"\nLUT_3D_SIZE 2\n";
  std::string saved = "\xEF\xBB\xBFTITLE Warm look\r\n\r\n# Comment\r\nLUT_3D_SIZE\t2 \r\n";
  for (int row = 0; row < 8; ++row) {
    plain += fmt::format("0.{} 0.025 10\n", row);
    saved += fmt::format("{}e-1\t2.5E-02 1e+1\r\n", row);
  }
  TemporaryFolder folder;
  const Lut lut = parseLut(plain, "plain.cube");
  EXPECT_EQ(lut.cube.value().values.at(3), vec3(0.3, 0.025, 10));
  EXPECT_EQ(loadLut(folder.write("Saved look.CUBE", saved)), lut);

  plain.erase(plain.find("0.7"));
  EXPECT_TRUE(fails(ErrorCode::FileMalformed, [&] { parseLut(plain, "plain.cube"); },
                    {"expected 8", "found 7"}));
}

TEST(Lut, ANeutralCubeChangesNothingInAnyDomain) {
  const Pixels ramps = [](std::uint32_t x, std::uint32_t y) {
    return vec4(vec3(y == 0 ? uvec3(x) : uvec3(x, x * 7, x * 29) % 256U) * step8, 1);
  };
  TemporaryFolder folder;
  Stage stage({{"dither", "true"}}, Format::RGBA8Unorm, {256, 2});
  stage.paint([&](auto x, auto y) { return vec4(decoded(ramps(x, y)), 1); });
  for (const std::uint32_t size : {2, 17, 33}) {
    const std::string path =
        folder.write(fmt::format("{}.cube", size), cubeOf(size, [](vec3 color) { return color; }));
    for (const char* domain : {"display", "tonemapped", "scene"}) {
      change(stage.view, {{"lut.file", path}, {"lut.domain", domain}});
      EXPECT_TRUE(matches(stage.still(), ramps, 1e-6F)) << size << domain;
    }
  }
}

TEST(Lut, ActsInItsDomainAndSparesAlphaAndTheBackground) {
  TemporaryFolder folder;
  Stage stage({{"lut.file", folder.write("negative.cube", cubeOf(2, inverted))},
               {"lut.min_ev", "-6"},
               {"lut.max_ev", "2"},
               {"tonemap", "reinhard"}},
              Format::RGBA8Unorm);
  stage.paint([](auto x, auto) { return x < 16 ? grey(0.5F) / 2.0F : vec4(0); });
  // The shaper mirrors 2^-1 to 2^-3.
  for (const auto& [domain, expected] : {std::pair{"display", 1 - linearToSrgb(1 / 3.0F)},
                                         {"tonemapped", linearToSrgb(2 / 3.0F)},
                                         {"scene", linearToSrgb(1 / 9.0F)}}) {
    change(stage.view, {{"lut.domain", domain}});
    stage.background.reset();
    EXPECT_TRUE(near(stage.still().at(0, 0), {vec3(expected), 0.5}, step8)) << domain;
    EXPECT_TRUE(near(stage.still().at(31, 0), vec4(0), 0)) << domain;
    stage.background = vec3(18, 52, 200) * step8;
    EXPECT_TRUE(near(stage.still().at(31, 0), {*stage.background, 1}, 1e-6F)) << domain;
  }
}

TEST(Lut, TakesCurvesLongerThanATextureIsWide) {
  std::string text = "LUT_1D_SIZE 65536\nDOMAIN_MAX 1 2 4\n";
  for (int index = 0; index < 65536; ++index) text += fmt::format("{0} {0} {0}\n", index / 65535.0);
  TemporaryFolder folder;
  Stage stage({{"lut.file", folder.write("long.cube", text)},
               {"lut.domain", "tonemapped"},
               {"output.color", "linear"}});
  EXPECT_TRUE(matches(stage.paint(grey(1)).still(), {1, 0.5, 0.25, 1}, 1e-3F));
}

TEST(Lut, IsReadWhenItsPathChangesAndSurvivesABadFile) {
  TemporaryFolder folder;
  const std::string path = folder.write("look.cube", cubeOf(2, inverted));
  Stage stage({{"lut.file", path}}, Format::RGBA8Unorm);
  EXPECT_TRUE(matches(stage.paint(grey(0)).frame(0), grey(1), 0));
  folder.write("look.cube", cubeOf(2, [](vec3) { return vec3(1, 0, 0); }));
  EXPECT_TRUE(matches(stage.still(), grey(1), 0));

  change(stage.view, {{"lut.file", folder.write("short.cube", "LUT_3D_SIZE 2\n0 0 0\n")}});
  EXPECT_TRUE(fails(ErrorCode::FileMalformed, [&] { stage.still(); }, {"short.cube:2", "8"}));
  change(stage.view, {{"lut.file", folder.path("absent.cube")}});
  EXPECT_TRUE(fails(ErrorCode::FileUnreadable, [&] { stage.still(); }, {"absent.cube"}));
  change(stage.view, {{"lut.file", folder.path("./look.cube")}});
  EXPECT_TRUE(matches(stage.still(), {1, 0, 0, 1}, 0));
  change(stage.view, {{"lut.min_ev", "4"}, {"lut.max_ev", "4"}});
  EXPECT_TRUE(fails(ErrorCode::InvalidConfiguration, [&] { stage.still(); }));
}

/// Empty if OpenColorIO is not installed, or rejects the file.
std::optional<vec3> openColorIo(const std::string& path, vec3 color) {
  setenv("WEFT_LUT", path.c_str(), 1);
  const std::string command =
      fmt::format("ociochecklut \"$WEFT_LUT\" {} {} {} 2>/dev/null", color.r, color.g, color.b);
  const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen(command.c_str(), "r"), pclose);
  std::string text(256, '\0');
  text.resize(pipe ? std::fread(text.data(), 1, text.size(), pipe.get()) : 0);
  vec3 result;
  if (std::istringstream(text) >> result.r >> result.g >> result.b) return result;
  return std::nullopt;
}

TEST(Lut, AgreesWithOpenColorIo) {
  WEFT_REQUIRE_ASSETS();
  // Each order of the channels is another tetrahedron.
  const std::vector<vec3> colors{{0, 0, 0},          {1, 1, 1},          {0.03, 0.11, 0.27},
                                 {0.12, 0.29, 0.21}, {0.55, 0.41, 0.64}, {0.74, 0.97, 0.35},
                                 {0.96, 0.05, 0.48}, {0.31, 0.52, 0.71}};
  Stage stage({}, Format::RGBA8Unorm, {8, 1});
  stage.paint([&](auto x, auto) { return vec4(decoded(colors[x]), 1); });
  int compared = 0;
  for (const auto& file : std::filesystem::directory_iterator(assetPath("luts"))) {
    if (file.path().extension() != ".cube") continue;
    stage.view.settings.set("lut.file", file.path().string());
    const Image image = stage.still();
    for (std::uint32_t x = 0; x < colors.size(); ++x) {
      const std::optional<vec3> expected = openColorIo(file.path(), colors[x]);
      if (!expected) break;
      ++compared;
      EXPECT_TRUE(near(vec3(image.at(x, 0)), clamp(*expected, 0.0F, 1.0F), step8)) << file;
    }
  }
  if (compared == 0) GTEST_SKIP() << "install ociochecklut, from opencolorio-tools";
}

}  // namespace
}  // namespace weft::test
