#include "program.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <weft/core/color.hpp>
#include <weft/core/file.hpp>
#include <weft/core/version.hpp>
#include <weft/io/image_file.hpp>
#include <weft/io/output_file.hpp>

#include "support/pixels.hpp"

namespace weft::test {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

constexpr vec4 linearColor(0.5F, 0.25F, 0, 1);

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

class Program : public ProgramTest {
 protected:
  static Image render(const std::string& output, const Words& more = {},
                      const std::string& scene = "scene.gltf") {
    const Outcome outcome = weft(Words{"render", scene, "-o", output, "--size", "16x8", "--samples",
                                       "1", "--set", "tonemap=none"} +
                                 more);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.out, "");
    return loadImage(output);
  }

  static Json report(const Words& arguments) {
    const Outcome outcome = weft(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return Json::parse(outcome.out);
  }

  /// One line that mentions the cause, and the earlier output as it was.
  static std::string expectFailure(int status, const Words& arguments, const std::string& mention,
                                   const Words& variables = {}) {
    SCOPED_TRACE(testing::PrintToString(arguments));
    writeFile("out.png", "earlier");
    const Outcome outcome = weft(arguments, variables);
    EXPECT_EQ(outcome.status, status);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr(mention));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
    EXPECT_EQ(readFile("out.png"), "earlier");
    return outcome.err;
  }
};

TEST_F(Program, WritesEachKindOfImage) {
  const vec4 encoded(linearToSrgb(0.5F), linearToSrgb(0.25F), 0, 1);
  EXPECT_TRUE(matches(render("a.png"), encoded, 1.5F / 255));
  EXPECT_TRUE(matches(render("a b.JPG"), encoded, 5.0F / 255));
  EXPECT_TRUE(matches(render("a.webp"), encoded, 5.0F / 255));
  EXPECT_TRUE(matches(render("a.exr", {"--baseline"}), linearColor, 0.01F));
}

TEST_F(Program, LaterSettingsWinAcrossSetAndConfig) {
  writeFile("red.json", R"({"background": "#ff0000"})");
  const Words aside{"--camera", "aside"};
  const Words red{"--config", "red.json"};
  const Words green{"--set", "background=#00ff00"};
  EXPECT_TRUE(matches(render("a.png", aside + green + red), vec4(1, 0, 0, 1), 0));
  EXPECT_TRUE(matches(render("a.png", aside + red + green), vec4(0, 1, 0, 1), 0));
  EXPECT_TRUE(matches(render("a.png", aside + red + green + red), vec4(1, 0, 0, 1), 0));
}

TEST_F(Program, TransparencyIsWhiteInJpeg) {
  const Words clear{"--camera", "1", "--set", "background=transparent"};
  EXPECT_EQ(render("a.png", clear).at(3, 3).a, 0);
  EXPECT_TRUE(matches(render("a.jpg", clear), vec4(1), 1.0F / 255));
}

TEST_F(Program, TakesEachKindOfEnvironment) {
  saveImage(imageOf({8, 4}, Format::RGBA32Float, [](auto, auto) { return linearColor; }), "e.exr");
  const auto sky = [](const char* choice) {
    return render("a.exr", {"--camera", "aside", "--env", choice});
  };
  EXPECT_TRUE(matches(sky("0.1,0.2,0.3"), vec4(0.1F, 0.2F, 0.3F, 1), 0.01F));
  EXPECT_TRUE(matches(sky("none"), vec4(0, 0, 0, 1), 0));
  EXPECT_TRUE(matches(sky("e.exr"), linearColor, 0.01F));
  EXPECT_GT(sky("studio").at(8, 4).g, 0.01F);
}

TEST_F(Program, ExplicitCamerasProjectAsPinholes) {
  // From 2 m with a focal length of 8 pixels, the triangle's legs are 4 pixels long.
  const Words camera{"--eye", "0,0,2", "--target", "0,0,-1", "--set", "background=transparent"};
  const auto expectCornerAt = [&](const Words& lens, std::uint32_t x, std::uint32_t y) {
    const Image image = render("a.png", camera + lens);
    EXPECT_EQ(image.at(x, y).a + image.at(x + 2, y).a + image.at(x, y - 2).a, 3);
    EXPECT_EQ(image.at(x - 1, y).a + image.at(x, y + 1).a + image.at(x + 4, y).a, 0);
  };
  expectCornerAt({"--fov", "53.13"}, 8, 3);
  expectCornerAt({"--intrinsics", "8,8,2.5,5.5"}, 3, 5);
}

TEST_F(Program, TheFilesCameraGivesTheShape) {
  const Json result = report({"render", "scene.gltf", "-o", "a.png", "--samples", "1", "--json"});
  EXPECT_EQ(result["size"], Json({1280, 640}));
  EXPECT_EQ(loadImage("a.png").size(), (Size{1280, 640}));
}

TEST_F(Program, AnExposureSettingKeepsTheFilesUnits) {
  const Image image = render("a.exr", {"--set", "exposure.mode=manual"}, "lit.gltf");
  EXPECT_TRUE(near(vec3(image.at(8, 4)), vec3(1000), 20));
}

TEST_F(Program, AnnouncesSoftwareInOneLine) {
  const Outcome outcome = weft({"render", "scene.gltf", "-o", "a.png", "--size", "1x1", "--json"});
  const bool software = Json::parse(outcome.out)["software"];
  EXPECT_EQ(outcome.err.find("in software") != std::string::npos, software);
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), software ? 1 : 0) << outcome.err;
}

TEST_F(Program, WrongUsageIsStatus2) {
  expectFailure(2, {}, "--help");
  expectFailure(2, {"paint"}, "paint");
  expectFailure(2, {"render", "scene.gltf"}, "--output");
  expectFailure(2, {"render", "absent.gltf", "-o", "out.gif"}, ".png");
  expectFailure(2, {"graph", "scene.gltf", "--format", "svg"}, "dot");
  expectFailure(2, {"bench", "scene.gltf", "--frames", "0"}, "--frames");
  const Words render{"render", "scene.gltf", "-o", "out.png"};
  for (const Words& wrong : std::vector<Words>{{"--shiny"},
                                               {"--size", "0x4"},
                                               {"--size", "64"},
                                               {"--size", ""},
                                               {"--samples", "-1"},
                                               {"--samples", "1.5"},
                                               {"--eye", "1,2"},
                                               {"--eye", "nan,0,0"},
                                               {"--fov", "180"},
                                               {"--intrinsics", "0,1,2,3"},
                                               {"--env", "1,-1,1"},
                                               {"--set", "tonemap"},
                                               {"--camera", "2"},
                                               {"--camera", "near", "--eye", "0,0,1"}}) {
    expectFailure(2, render + wrong, wrong.front());
  }
  expectFailure(2, render + Words{"--set", "tonemp=agx"}, "tonemap");
  expectFailure(2, render + Words{"--set", "tonemap=two\nlines"}, "agx");
  expectFailure(2, render + Words{"--eye", "1,1,1", "--target", "1,1,1"}, "apart");
}

TEST_F(Program, BadInputIsStatus1) {
  const Words render{"render", "-o", "out.png"};
  writeFile("cut.gltf", readFile("scene.gltf").substr(0, 200));
  writeFile("bad.json", "{\n  \"tonemap\": agx\n}");
  std::filesystem::create_directory("elsewhere");
  expectFailure(1, render + Words{"absent.gltf"}, "absent.gltf");
  expectFailure(1, render + Words{"scene.gltf", "--env", "absent.hdr"}, "absent.hdr");
  expectFailure(1, render + Words{"scene.gltf", "--asset-root", "elsewhere"}, "triangle.bin");
  expectFailure(1, render + Words{"scene.gltf", "--adapter", "abacus"}, "abacus");
  expectFailure(1, {"render", "absent.gltf", "-o", "nowhere/out.png"}, "nowhere/out.png");
  EXPECT_THAT(expectFailure(1, render + Words{"cut.gltf"}, ""), StartsWith("cut.gltf:5:"));
  EXPECT_THAT(expectFailure(1, render + Words{"absent.gltf", "--config", "bad.json"}, ""),
              StartsWith("bad.json:2:"));
}

TEST_F(Program, AMissingDriverSaysWhatToInstall) {
  const Words none{"VK_DRIVER_FILES=absent.json", "VK_ICD_FILENAMES=absent.json"};
  expectFailure(1, {"render", "scene.gltf", "-o", "out.png"}, "install", none);
  expectFailure(1, {"adapters"}, "install", none);
}

TEST_F(Program, DescribesItself) {
  EXPECT_EQ(weft({"--version"}).out, "weft " + std::string(version()) + "\n");
  EXPECT_THAT(weft({"--help"}).out, AllOf(HasSubstr("bench"), HasSubstr("Examples")));
  EXPECT_THAT(weft({"render", "--help"}).out, HasSubstr("--intrinsics"));
  EXPECT_THAT(weft({"settings"}).out, HasSubstr("tonemap = neutral"));
  EXPECT_EQ(weft({"settings", "--markdown"}).out, readTextFile(WEFT_SETTINGS_PAGE));
  EXPECT_THAT(report({"settings", "--json"})["settings"].dump(), HasSubstr(R"("key":"tonemap")"));
  const std::string best = report({"adapters", "--json"})["adapters"][0]["name"];
  EXPECT_THAT(weft({"adapters"}).out, StartsWith("0: " + best));
}

TEST_F(Program, BenchReportsTaggedFigures) {
  const Json bench = report({"bench", "scene.gltf", "--size", "16x8", "--frames", "2", "--warmup",
                             "1", "--marginal", "--set", "aa=taa", "--json"});
  for (const char* time : {"frame_ms", "cpu_ms", "first_image_ms"}) {
    EXPECT_TRUE(bench[time].is_number()) << time;
    EXPECT_EQ(bench["tags"][time], "Measured");
  }
  EXPECT_GE(bench["target_bytes"], 16 * 8 * (4 + 4));  // The output and depth.
  EXPECT_EQ(bench["tags"]["target_bytes"], "Derived");
  EXPECT_EQ(bench["tags"]["gpu_ms"], bench["gpu_ms"].is_null() ? "Gated" : "Measured");
  EXPECT_EQ(bench["passes"].back()["gpu_ms"].is_null(), bench["gpu_ms"].is_null());
  EXPECT_EQ(bench["passes"].back()["module"], "CompositeTail");
  EXPECT_EQ(bench["marginal"][0]["setting"], "aa");
  EXPECT_EQ(bench["marginal"][0]["without"]["value"], "none");
}

TEST_F(Program, BenchKeepsTheLastSwayedFrame) {
  // By the third frame the camera has moved 90 sin(2 / 60) = 3 m, clear of the triangle.
  const auto lastFrame = [](const char* sway) {
    const Outcome outcome =
        weft({"bench", "scene.gltf", "--size", "16x8", "--frames", "2", "--warmup", "0", "--sway",
              sway, "--set", "background=transparent", "--set", "aa=none", "-o", "a.png"});
    EXPECT_THAT(outcome.out, HasSubstr("median of 2 frames")) << outcome.err;
    return loadImage("a.png").at(8, 4).a;
  };
  EXPECT_EQ(lastFrame("0"), 1);
  EXPECT_EQ(lastFrame("90"), 0);
}

TEST_F(Program, GraphShowsASteadyFrame) {
  const Words graph{"graph", "scene.gltf", "--size", "16x8"};
  const Json frame = report(graph + Words{"--format", "json"});
  const auto named = [&](const char* list, const char* field, const char* name) {
    for (const Json& item : frame[list]) {
      if (item[field] == name) return item;
    }
    return Json::object();
  };
  EXPECT_EQ(named("modules", "type", "LightPass")["enabled"], true);
  EXPECT_EQ(named("modules", "type", "TransparentPass")["enabled"], false);
  EXPECT_EQ(named("passes", "module", "CompositeTail")["culled"], false);
  EXPECT_EQ(named("resources", "name", "backbuffer")["bytes"], 16 * 8 * 4);
  EXPECT_EQ(named("resources", "name", "backbuffer")["format"], "rgba8unorm");
  EXPECT_LE(frame["peak_live_bytes"], frame["resident_bytes"]);
  EXPECT_THAT(weft(graph).out, HasSubstr("Lifetimes"));
  EXPECT_THAT(weft(graph + Words{"--format", "dot"}).out, StartsWith("strict digraph"));
}

TEST_F(Program, TheMaterialsExampleStartsWithARedBall) {
  ASSERT_EQ(spawn({WEFT_MATERIALS, WEFT_RIPPLES, "balls.png", "1"}).status, 0);
  const Image balls = loadImage("balls.png");
  const vec4 lacquer = balls.at(balls.size().width * 22 / 100, balls.size().height * 36 / 100);
  EXPECT_GT(lacquer.r, 2 * lacquer.g);
}

TEST_F(Program, TheExampleAndTheDemoRender) {
  ASSERT_EQ(spawn({WEFT_HELLO, "scene.gltf", "hello.png"}).status, 0);
  const vec4 pixel = loadImage("hello.png").at(640, 360);
  EXPECT_GT(pixel.r, pixel.g + 0.1F);
  EXPECT_GT(pixel.g, pixel.b + 0.1F);

  ASSERT_EQ(spawn({WEFT_DEMO, "demo.png", "32x18", "1"}).status, 0);
  const Image demo = loadImage("demo.png");
  EXPECT_EQ(demo.size(), (Size{32, 18}));
  EXPECT_FALSE(matches(demo, demo.at(0, 0), 0.2F));
}

TEST_F(Program, MetersAFileWithLightsAndAddsTheGivenStops) {
  const float metered = render("a.exr", {}, "lit.gltf").at(4, 4).r;
  EXPECT_NEAR(metered, 0.18, 0.03);
  EXPECT_NEAR(render("a.exr", {"--set", "exposure.ev=1"}, "lit.gltf").at(4, 4).r, 2 * metered,
              1e-3);
}

TEST_F(Program, CountsMaterialsAsTheFileDoes) {
  Json file = Json::parse(readTextFile("scene.gltf"));
  file["materials"].push_back(file["materials"][0]);
  const std::size_t last = file["materials"].size() - 1;
  file["meshes"][0]["primitives"][0]["material"] = last;
  writeFile("reordered.gltf", file.dump());
  writeFile("blue.wgsl",
            "fn customSurface(point: SurfacePoint, surface: ptr<function, Surface>) {\n"
            "  (*surface).baseColor = vec3f(0, 0, 1);\n}");
  const auto centre = [](std::size_t index) {
    return render("a.exr", {"--material", std::to_string(index) + "=blue.wgsl"}, "reordered.gltf")
        .at(4, 4);
  };
  EXPECT_TRUE(near(centre(last), {0, 0, 1, 1}, 0.01F));
  EXPECT_TRUE(near(centre(0), linearColor, 0.01F));
}

TEST_F(Program, WarnsOfALutThatCannotReachTheOutput) {
  writeFile("same.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n");
  const Words command{"render", "scene.gltf",         "--size", "2x2", "--samples", "1",
                      "--set",  "lut.file=same.cube", "-o"};
  EXPECT_THAT(weft(command + Words{"a.exr"}).err, HasSubstr("lut.file has no effect"));
  EXPECT_THAT(weft(command + Words{"a.png"}).err, testing::Not(HasSubstr("lut.file")));
}

TEST_F(Program, GivesAMaterialCodeThatSeesTheTime) {
  writeFile("clock.wgsl",
            "fn customSurface(point: SurfacePoint, surface: ptr<function, Surface>) {\n"
            "  (*surface).baseColor = vec3f(point.time);\n}");
  EXPECT_TRUE(near(render("a.exr", {"--material", "0=clock.wgsl", "--time", "0.25"}).at(4, 4),
                   {0.25F, 0.25F, 0.25F, 1}, 1e-3F));
  const Words command{"render", "scene.gltf", "-o", "out.png"};
  expectFailure(2, command + Words{"--material", "paint=clock.wgsl"}, "no material 'paint'");
  expectFailure(2, command + Words{"--animation", "Walk"}, "no animation 'Walk'");
  expectFailure(2, command + Words{"--variant", "red"}, "no variant 'red'");
}

}  // namespace
}  // namespace weft::test
