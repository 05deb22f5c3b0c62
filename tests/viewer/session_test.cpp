#include <gmock/gmock.h>

#include <algorithm>
#include <weft/io/image_file.hpp>
#include <weft/modules/exposure.hpp>

#include "fixture.hpp"
#include "support/errors.hpp"
#include "viewer/module_switch.hpp"
#include "viewer/saving.hpp"

namespace weft::viewer {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class SessionTest : public ViewerTest {
 protected:
  /// Returns how many frames it took.
  std::uint64_t converge() {
    const std::uint64_t before = session.framesDrawn();
    for (std::uint32_t step = 0; step < 2 * Session::framesToConverge; ++step)
      session.advance(0.01);
    return session.framesDrawn() - before;
  }

  ModuleSwitch module(const std::string& type) {
    const std::vector<ModuleSwitch> all = moduleSwitches(session);
    return *std::ranges::find(all, type, [](const ModuleSwitch& one) { return one.status.type; });
  }
};

std::string effectReturning(const std::string& color, const std::string& declarations = "") {
  return declarations + "\n@fragment fn effectFragment(input: EffectVertexOutput) -> " +
         "@location(0) vec4f {\n  return vec4f(" + color + ", 1);\n}\n";
}

TEST_F(SessionTest, DrawsOnlyUntilThePictureHasConverged) {
  start();
  EXPECT_EQ(converge(), Session::framesToConverge);
  const std::uint64_t submission = session.device().lastSubmission();
  reload();
  session.select(std::nullopt);
  EXPECT_EQ(converge(), 0);
  EXPECT_EQ(session.device().lastSubmission(), submission);

  session.steer().pan({0.25, 0});
  EXPECT_EQ(converge(), Session::framesToConverge);
  EXPECT_TRUE(shows(upper + uvec2(8, 0), red));
  session.resize({33, 1});
  EXPECT_EQ(converge(), Session::framesToConverge);
  EXPECT_EQ(session.picture().size(), (Size{33, 1}));
}

TEST_F(SessionTest, AChangeLeavesNoTraceOfTheOldPicture) {
  start();
  session.setSetting(findSetting("aa"), std::string("taa"));
  // Slanted edges are where TAA holds on to its history.
  session.steer().orbit({0.15, 0.15});
  converge();
  session.change([](State& state) { state.variant = 1; });
  converge();
  const Image picture = session.picture().read();
  EXPECT_TRUE(test::matches(
      picture, [&](auto x, auto y) { return picture.at(x, y) * vec4(0, 1, 1, 1); }, 0));
}

TEST_F(SessionTest, FramesAllOfAClipAndOffersOnlyOptionsThatGiveItsView) {
  replaceIn("squares.gltf", "[0, 1, 2, 3]", "[0, 1]");
  options.edits.time.reset();
  start();
  const Camera camera = session.view().camera;
  const dvec4 last =
      camera.lens.matrix(1) * glm::inverse(camera.transform) * dvec4(2.4, -0.5, 0, 1);
  EXPECT_LT(last.x, last.w);
  EXPECT_THAT(cameraOptionsOf(session), StartsWith("--eye="));

  options.camera.intrinsics = dvec4(30, 30, 5, 5);
  start();
  EXPECT_EQ(cameraOptionsOf(session), "");
}

TEST_F(SessionTest, ExposureSettlesWhileTimeStandsStill) {
  start();
  session.setSetting(exposureModeSetting.info(), std::string("auto"));
  // Red alone has a luminance of 0.2126, which the meter brings to 0.18.
  session.change([&](State& state) { state.fileCamera = session.scene().cameras()[1]; });
  converge();
  const float encoded = 1.055F * std::pow(0.18F / 0.2126F, 1 / 2.4F) - 0.055F;
  EXPECT_NEAR(session.picture().read().at(16, 16).r, encoded, 0.06);
}

TEST_F(SessionTest, PlaysLoopsAndSeeks) {
  options.edits.time.reset();
  start();
  session.playback().speed = 2;
  session.advance(1.5);
  EXPECT_DOUBLE_EQ(session.playback().position(session.scene()), 1);
  EXPECT_TRUE(shows(lower, black));
  EXPECT_TRUE(shows(lower + uvec2(8, 0), green));

  session.playback().seek(session.scene(), 99);
  EXPECT_TRUE(shows({30, 20}, green));
  session.playback().clips.clear();
  EXPECT_TRUE(shows(lower, green));
  converge();
  EXPECT_TRUE(session.hasConverged());
}

TEST_F(SessionTest, OnlyAnEffectThatUsesTheTimeKeepsItBusy) {
  save("tint.wgsl", effectReturning("0, 0, 1", "// The same at any time."));
  options.scene.clear();
  options.edits.time.reset();
  options.effects = {{"tint.wgsl"}};
  start();
  converge();
  EXPECT_TRUE(session.hasConverged());
  save("tint.wgsl", effectReturning("step(1.0, time), 0, 0", "var<uniform> time: f32;"));
  reload();
  EXPECT_TRUE(shows(upper, black));
  session.advance(2);
  EXPECT_TRUE(shows(upper, red));
}

TEST_F(SessionTest, PicksAndSwitchesVariants) {
  options.edits.variant = "Blue %s %n ##1";
  start();
  EXPECT_TRUE(shows(upper, blue));
  session.change([](State& state) { state.variant = 0; });
  EXPECT_TRUE(shows(upper, red));

  const std::optional<PickHit> hit = session.pick(lower);
  ASSERT_TRUE(hit);
  EXPECT_EQ(session.scene().node(hit->drawable.node).name, "Lower");
  EXPECT_TRUE(test::near(hit->position, vec3(0.0625, -0.5625, 0), 1e-3F));
  EXPECT_FALSE(session.pick({1, 1}));
}

TEST_F(SessionTest, SwitchesModulesAndRefusesWhatCannotBeDrawn) {
  save("tint.wgsl", effectReturning("0, 0, 1"));
  options.effects = {{"tint.wgsl"}};
  start();
  module("Effect tint.wgsl").flip(session);
  EXPECT_TRUE(shows(upper, red));
  module("Effect tint.wgsl").flip(session);
  EXPECT_TRUE(shows(upper, blue));

  for (const char* type : {"Bloom", "Fxaa", "Exposure"}) {
    for (const bool on : {true, false}) {
      module(type).flip(session);
      EXPECT_EQ(module(type).on, on) << type;
      EXPECT_EQ(module(type).status.enabled, on) << type;
    }
  }

  module("CompositeTail").flip(session);
  EXPECT_THAT(problems(), HasSubstr("presentedColor"));
  EXPECT_TRUE(module("CompositeTail").on);
  session.setSetting(exposureMinSetting.info(), 30.0);
  EXPECT_THAT(problems(), HasSubstr("exposure.min_ev"));
  EXPECT_EQ(session.view().settings.get(exposureMinSetting), -24);
  EXPECT_TRUE(shows(upper, blue));
}

TEST_F(SessionTest, AScreenshotReplacesNoFile) {
  start();
  save("squares-1.png", "mine");
  std::filesystem::create_symlink("missing", "squares-2.png");
  saveScreenshot(session);
  EXPECT_EQ(readFile("squares-1.png"), "mine");
  EXPECT_TRUE(test::near(loadImage("squares-3.png").at(upper.x, upper.y), vec4(red, 1), 0.01F));
}

TEST_F(SessionTest, ABrokenFileAtTheStartIsAnError) {
  save("look.json", "{");
  EXPECT_TRUE(test::fails(ErrorCode::FileMalformed, [&] { start(); }, {"look.json:1"}));
}

TEST_F(SessionTest, ReloadsASceneAndKeepsTheUsersChoices) {
  start();
  session.change([](State& state) { state.variant = 1; });
  session.steer().pan({-0.25, 0});
  session.playback().seek(session.scene(), 1);
  replaceIn("squares.gltf", "[0, 1, 0, 1]", "[1, 1, 0, 1]");
  reload();
  EXPECT_TRUE(shows(upper - uvec2(8, 0), blue));
  EXPECT_TRUE(shows(lower, red + green));

  const std::string good = readFile("squares.gltf");
  save("squares.gltf", good.substr(0, 500));
  reload();
  EXPECT_THAT(problems(), StartsWith("squares.gltf:"));
  std::filesystem::remove("squares.gltf");
  reload();
  EXPECT_TRUE(shows(lower, red + green));
  save("squares.gltf", readFile(SQUARES));
  reload();
  EXPECT_EQ(problems(), "");
  EXPECT_TRUE(shows(lower, green));
}

TEST_F(SessionTest, WatchesWhatASceneRefersToEvenWhileThatIsMissing) {
  start();
  replaceIn("squares.gltf", R"("baseColorFactor": [1, 0, 0, 1])",
            R"("baseColorTexture": {"index": 0})");
  replaceIn("squares.gltf", R"("scenes")",
            R"("textures": [{"source": 0}], "images": [{"uri": "a b.png"}], "scenes")");
  reload();
  EXPECT_THAT(problems(), HasSubstr("a b.png"));
  for (const vec3 color : {blue, green}) {
    saveImage(test::imageOf({1, 1}, Format::RGBA8Unorm, [&](auto, auto) { return vec4(color, 1); }),
              "made.png");
    save("a b.png", readFile("made.png"));
    reload();
    EXPECT_TRUE(shows(upper, color));
  }
}

TEST_F(SessionTest, ReloadsEffectsAndTheirIncludes) {
  save("part.wgsl", "const color = vec3f(0, 0, 1);");
  save("tint.wgsl", effectReturning("color", "#include \"part.wgsl\""));
  options.effects = {{"tint.wgsl"}};
  start();
  save("part.wgsl", "const color = ;");
  reload();
  EXPECT_THAT(problems(), StartsWith("part.wgsl:1:"));
  EXPECT_TRUE(shows(upper, blue));
  save("part.wgsl", "const color = vec3f(0, 1, 0);");
  reload();
  EXPECT_EQ(problems(), "");
  EXPECT_TRUE(shows(upper, green));

  // It compiles, and only a frame finds the fault.
  save("tint.wgsl",
       effectReturning("textureLoad(nothing, vec2u(), 0).rgb", "var nothing: texture_2d<f32>;"));
  reload();
  EXPECT_THAT(problems(), HasSubstr("nothing"));
  EXPECT_TRUE(shows(upper, green));

  save("tint.wgsl", effectReturning("color", "#include \"later.wgsl\""));
  reload();
  save("later.wgsl", "const color = vec3f(1, 0, 1);");
  reload();
  EXPECT_TRUE(shows(upper, red + blue));
}

TEST_F(SessionTest, ReloadsMaterialsAndKeepsThemThroughASceneReload) {
  save("part.wgsl", "const color = vec3f(0, 0, 1);");
  save("paint.wgsl", R"(#include "part.wgsl"
    fn customSurface(point: SurfacePoint, surface: ptr<function, Surface>) {
      (*surface).baseColor = color;
    })");
  options.edits.materials = {{"red", "paint.wgsl"}};
  start();
  EXPECT_TRUE(shows(upper, blue));
  save("part.wgsl", "const color = vec3f(0, 1, 1);");
  reload();
  EXPECT_TRUE(shows(upper, green + blue));

  replaceIn("paint.wgsl", "= color", "= colour");
  reload();
  EXPECT_THAT(problems(), StartsWith("paint.wgsl:3:"));
  EXPECT_TRUE(shows(upper, green + blue));
  replaceIn("paint.wgsl", "= colour", "= color");
  reload();
  EXPECT_EQ(problems(), "");

  save("part.wgsl", "const color = ;");
  reload();
  EXPECT_THAT(problems(), StartsWith("part.wgsl:1:"));
  session.steer().pan({0.25, 0});
  EXPECT_TRUE(shows(upper + uvec2(8, 0), green + blue));
  replaceIn("squares.gltf", "[0, 1, 0, 1]", "[1, 1, 0, 1]");
  reload();
  EXPECT_TRUE(shows(upper + uvec2(8, 0), green + blue));
  save("part.wgsl", "const color = vec3f(1, 0, 1);");
  reload();
  EXPECT_EQ(problems(), "");
  EXPECT_TRUE(shows(upper + uvec2(8, 0), red + blue));
  EXPECT_TRUE(shows(lower + uvec2(8, 0), red + green));
}

TEST_F(SessionTest, ReloadsALutThatWasDropped) {
  start();
  save("Grade.CUBE", "LUT_1D_SIZE 2\n1 1 1\n0 0 0\n");
  reloader->open("Grade.CUBE");
  reload();
  EXPECT_TRUE(shows(upper, green + blue));
  save("Grade.CUBE", "LUT_1D_SIZE 2\n1 1 1\n0 0\n");
  reload();
  EXPECT_THAT(problems(), StartsWith("Grade.CUBE:3"));
  EXPECT_TRUE(shows(upper, green + blue));
  save("Grade.CUBE", "LUT_1D_SIZE 2\n0 0 1\n0 0 0\n");
  reload();
  EXPECT_EQ(problems(), "");
  EXPECT_TRUE(shows(upper, blue));
}

TEST_F(SessionTest, ASavedSettingReplacesOnlyItsOwnEdit) {
  start();
  session.setSetting(findSetting("background"), std::string("#00ff00"));
  session.setSetting(exposureEvSetting.info(), -40.0);
  replaceIn("look.json", "#000000", "#0000ff");
  reload();
  EXPECT_TRUE(shows({1, 1}, blue));
  EXPECT_TRUE(shows(upper, black));

  replaceIn("look.json", "dither", "ditter");
  reload();
  EXPECT_THAT(problems(), StartsWith("look.json:1:"));
  EXPECT_TRUE(shows({1, 1}, blue));
}

TEST_F(SessionTest, OpensDroppedFilesAndSurvivesBadOnes) {
  options.edits.variant = "Blue %s %n ##1";
  start();
  for (const char* path :
       {"missing.glb", "missing.hdr", "missing.wgsl", "missing.json", "notes.txt"}) {
    reloader->open(path);
    reload();
    EXPECT_THAT(problems(), StartsWith(path));
    EXPECT_TRUE(shows(upper, blue));
  }
  save("other.gltf", readFile(SQUARES));
  reloader->open("other.gltf");
  reload();
  EXPECT_EQ(problems(), "");
  EXPECT_TRUE(shows(upper, red));
  replaceIn("other.gltf", "[1, 0, 0, 1]", "[1, 0, 1, 1]");
  reload();
  EXPECT_TRUE(shows(upper, red + blue));
}

}  // namespace
}  // namespace weft::viewer
