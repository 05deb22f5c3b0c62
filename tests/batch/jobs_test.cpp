#include <sys/stat.h>

#include <fstream>
#include <future>
#include <glm/matrix.hpp>
#include <nlohmann/json.hpp>
#include <weft/gpu/commands.hpp>

#include "batch/delivery.hpp"
#include "batch/job.hpp"
#include "support/pixels.hpp"
#include "support/properties.hpp"
#include "yard.hpp"

namespace weft::test {
namespace {

using Json = nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

template <class Matrix>
Matrix matrixOf(const Json& rows) {
  Matrix matrix(1);
  for (int row = 0; row < Matrix::length(); ++row) {
    for (int column = 0; column < Matrix::length(); ++column)
      matrix[column][row] = rows[row][column];
  }
  return matrix;
}

TEST_F(Batch, DepthUnprojectedWithTheExportedCameraLandsOnTheMesh) {
  render(
      "yard.gltf -o a.png --samples 4 --time 0.25 --eye 2,3,4 --intrinsics 70,60,20.5,13 "
      "--aov depth=d.exr --aov id=i.exr --camera-json c.json");
  const Json camera = Json::parse(readFile("c.json"));
  const auto toWorld = matrixOf<dmat4>(camera["camera_to_world"]);
  EXPECT_TRUE(near(vec4(matrixOf<dmat4>(camera["world_to_camera"]) * dvec4(2, 3, 4, 1)),
                   {0, 0, 0, 1}, 1e-6F));
  const Image depth = loadImage("d.exr");
  const Image ids = loadImage("i.exr");
  int hits = 0;
  for (std::uint32_t y = 0; y < 32; ++y) {
    for (std::uint32_t x = 0; x < 48; ++x) {
      const double z = depth.at(x, y).x;
      EXPECT_EQ(z == 0, ids.at(x, y).x == 0);
      if (ids.at(x, y).x != 2) continue;
      const dvec3 ray = glm::inverse(matrixOf<dmat3>(camera["intrinsics"])) * dvec3(x, y, 1);
      const dvec3 offset = glm::abs(dvec3(toWorld * dvec4(ray * z, 1)) - dvec3(0.25, 0.5, 0));
      EXPECT_NEAR(std::max({offset.x, offset.y, offset.z}), 0.5, 1e-3) << x << ", " << y;
      ++hits;
    }
  }
  EXPECT_GT(hits, 100);
}

TEST_F(Batch, AnExportedCameraGoesBackIntoAJob) {
  writeFile("jobs.jsonl", R"({"camera": {"eye": [2, 3, 4], "intrinsics": [50, 40, 9, 13]}}
    {"camera": {"eye": [0, 5, 0], "target": [0, 0, 0], "up": [1, 0, 0], "ortho_height": 4}})");
  render("yard.gltf --size 21x30 --jobs jobs.jsonl --aov depth=#.exr --camera-json #.json");
  const Json above = Json::parse(readFile("1.json"));
  EXPECT_EQ(above["world_to_camera"][1], Json({-1, 0, 0, 0}));
  EXPECT_NEAR(loadImage("1.exr").at(12, 15).x, 4, 1e-4);
  const Json first{{"camera", Json::parse(readFile("0.json"))}};
  writeFile("jobs.jsonl", first.dump() + '\n' + Json{{"camera", above}}.dump());
  render("yard.gltf --jobs jobs.jsonl --aov depth=again#.exr");
  EXPECT_TRUE(matches(loadImage("again0.exr"), loadImage("0.exr"), 1e-4F));
  EXPECT_TRUE(matches(loadImage("again1.exr"), loadImage("1.exr"), 1e-4F));
}

TEST_F(Batch, OpenExrReadsBackExactlyWhatWasWritten) {
  EXPECT_TRUE(holdsFor(60, [] {
    constexpr std::array formats{Format::R16Float,  Format::RGBA16Float, Format::R32Float,
                                 Format::RG32Float, Format::RGBA32Float, Format::R32Uint};
    const std::uint32_t range = oneIn(2) ? 2 : 60'000;  // Blocks that compress, and noise.
    const Image image =
        imageOf({1 + pick(20), 1 + pick(40)}, formats.at(pick(formats.size())), [&](auto, auto) {
          return vec4(pick(range), pick(range), pick(range), pick(range)) / 1.1F;
        });
    saveImage(image, "a.exr");
    const bool grey = infoOf(image.format()).channels == 1;
    const auto expected = [&](auto x, auto y) {
      return grey ? vec4(vec3(image.at(x, y).x), 1) : image.at(x, y);
    };
    RC_ASSERT(static_cast<bool>(matches(loadImage("a.exr"), expected, 0)));
  }));
}

TEST_F(Batch, EachKindOfFileKeepsItsValues) {
  render(
      "yard.gltf --size 9x9 --eye 0,0.5,4 --target 0,0.5,0 --time 0.1 --fps 10 --fov 90 "
      "--aov id=i.png --aov id=i.npy --aov normal=n.png --aov velocity=v.exr --aov ao=o.exr "
      "--ids-json ids.json");
  constexpr std::size_t middle = 40;
  EXPECT_EQ(outputOf("ffmpeg -i i.png -f rawvideo -pix_fmt gray16be -").substr(2 * middle, 2),
            std::string({0, 2}));
  const std::string array = readFile("i.npy");
  EXPECT_THAT(array, HasSubstr("{'descr': '<u4', 'fortran_order': False, 'shape': (9, 9)}"));
  EXPECT_EQ(array.substr(128 + 4 * middle, 4), std::string({2, 0, 0, 0}));
  EXPECT_TRUE(near(loadImage("n.png").at(4, 4), {0.5, 0.5, 1, 1}, 0.003F));
  EXPECT_TRUE(near(loadImage("v.exr").at(4, 4), {0.1 / 3.5, 0, 0, 1}, 1e-5F));
  EXPECT_EQ(loadImage("o.exr").at(0, 0).x, 1);
  const Json ids = Json::parse(readFile("ids.json"));
  EXPECT_EQ(ids["1"]["name"], "floor \"A\"");
  EXPECT_EQ(ids["3"],
            Json::parse(R"({"name": "lid", "mesh": "cube", "parent": 2, "instances": [3, 5]})"));

  Image large({1, 1}, Format::R32Uint);
  large.set(0, 0, vec4(65536));
  EXPECT_THROW(saveImage(large, "large.png"), Error);
  EXPECT_THAT(render("yard.gltf --aov depth=d.png", 2).err, HasSubstr(".exr or .npy"));
  EXPECT_THAT(render("yard.gltf --aov id=i.jpg", 2).err, HasSubstr("exactly"));
  EXPECT_THAT(render("yard.gltf --aov dept=d.exr", 2).err, HasSubstr("depth"));
}

TEST_F(Batch, AJobChangesItsOwnImageAndNoOther) {
  const Words lines{
      "{}",
      R"({"time": 1})",
      R"({"camera": {"eye": [2.1, 3, 4]}})",
      R"({"camera": {"eye": [2, 3, 4], "ortho_height": 4}, "size": [20, 30]})",
      R"({"nodes": {"crate": {"rotation": [0, 1, 0, 2], "scale": [1, 2, 1]}}})",
      R"({"nodes": {"1": {"visible": false}}})",
      R"({"materials": {"paint": {"emissive": [1e7, 0, 0]}}})",
      R"({"lights": {"sun": {"direction": [1, -1, 0]}}})",
      R"({"lights": {"new": {"type": "point", "position": [1, 2, 1], "intensity": 1e6}}})",
      R"({"env": [100, 0, 0], "settings": {"exposure": {"ev": -1}}})",
      R"({"lights": {"sun": {"intensity": 450}}})"};
  std::string forwards = "\xEF\xBB\xBF";
  std::string backwards;
  for (const std::string& line : lines) {
    forwards += line + "\r\n\r\n";
    backwards.insert(0, line + '\n');
  }
  writeFile("forwards.jsonl", forwards);
  writeFile("backwards.jsonl", backwards);
  render("yard.gltf --samples 2 --jobs forwards.jsonl -o f/#.exr --aov instance=f/#.npy");
  render("yard.gltf --samples 2 --jobs backwards.jsonl -o b/#.exr --aov instance=b/#.npy");
  for (std::size_t job = 0; job < lines.size(); ++job) {
    const std::string one = "f/" + std::to_string(job);
    const std::string other = "b/" + std::to_string(lines.size() - 1 - job);
    EXPECT_TRUE(same(one + ".exr", other + ".exr")) << lines[job];
    EXPECT_TRUE(same(one + ".npy", other + ".npy")) << lines[job];
    EXPECT_EQ(same(one + ".exr", "f/0.exr"), job == 0) << lines[job];
  }
  EXPECT_TRUE(same("f/8.npy", "f/0.npy"));
  // The meter does not undo a dimmer sun.
  const float lit = loadImage("f/0.exr").at(24, 8).g;
  EXPECT_GT(lit, 0.05);
  EXPECT_NEAR(loadImage("f/10.exr").at(24, 8).g, lit / 2, lit / 50);
}

TEST_F(Batch, BadLinesAreReportedAndTheRestFinish) {
  writeFile("jobs.jsonl", R"({"output": "out/a.png"}
    {"output": "out/b.png", "camra": 0}
    {"output": "out/c.png", "nodes": {"crat": {}}}
    {"output": "out/../out/a.png"}
    {"output": "out/d.png"
    {"output": "yard.bin/e.png"}
    {"output": "out/f.png", "size": [60000, 60000]}
    {"output": "out/g.png"})");
  const Outcome outcome = render("yard.gltf --jobs jobs.jsonl --json", 1);
  for (const char* message :
       {"jobs.jsonl:2: camra: unknown key; did you mean 'camera'",
        "jobs.jsonl:3: nodes: there is no node 'crat'", "jobs.jsonl:4: two outputs",
        "jobs.jsonl:5: ", "jobs.jsonl:6: ", "jobs.jsonl:7: "}) {
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
  EXPECT_EQ(Json::parse(outcome.out)["failed"], 6);
  EXPECT_THAT(filesIn("out"), ElementsAre("a.png", "g.png"));
  // Another shard's file is not written over either.
  EXPECT_THAT(render("yard.gltf --jobs jobs.jsonl --shard 3/8", 1).err,
              HasSubstr(":4: two outputs"));
}

TEST_F(Batch, ALineThatFailedCanBeTriedAgain) {
  writeFile("jobs.jsonl", R"({"output": "a.png", "env": "absent.hdr"}
    {"output": "a.png"})");
  EXPECT_THAT(render("scene.gltf --jobs jobs.jsonl", 1).err, HasSubstr("1 failed, 1 written"));
  EXPECT_FALSE(app::parseJob(R"({"materials": {"a": {"base_color": [0, 0, 1]}}})", {})
                   .materials.at(0)
                   .alpha);
}

TEST_F(Batch, NoOutputReplacesALaterScenesImageOrAnEffectsTexture) {
  render("scene.gltf -o scene.png");
  const std::string before = readFile("scene.png");
  writeFile("later.gltf", R"({"asset": {"version": "2.0"},
                              "images": [{"uri": "https://example.org/a.png"}, {"uri": "scene.png"}]})");
  EXPECT_THAT(render("scene.gltf absent.gltf later.gltf -o {name}.png --size 5x5", 1).err,
              HasSubstr("'scene.png' is also an input"));
  writeFile("copy.wgsl",
            "var picture: texture_2d<f32>; @fragment fn main() -> @location(0) vec4f { return "
            "textureLoad(picture, vec2u(0u), 0); }");
  EXPECT_THAT(weft(split("effect copy.wgsl --texture picture=scene.png -o ./scene.png")).err,
              HasSubstr("also an input"));
  EXPECT_EQ(readFile("scene.png"), before);
  writeFile("part.wgsl", "fn displace(point: VertexPoint) -> vec3f { return point.position; }");
  EXPECT_THAT(render("yard.gltf --material paint=part.wgsl --camera-json part.wgsl", 2).err,
              HasSubstr("also an input"));
}

TEST_F(Batch, NoOutputReplacesAnInput) {
  const std::string before = readFile("triangle.bin");
  writeFile("jobs.jsonl", "{}");
  for (const char* clash : {"--camera-json triangle.bin", "--ids-json ./scene.gltf"}) {
    EXPECT_THAT(render(std::string("scene.gltf ") + clash, 2).err, HasSubstr("also an input"));
  }
  render("scene.gltf --jobs jobs.jsonl --camera-json jobs.jsonl", 1);
  EXPECT_EQ(readFile("jobs.jsonl"), "{}");
  EXPECT_EQ(readFile("triangle.bin"), before);
  std::filesystem::create_symlink("a.png", "link.png");
  EXPECT_THAT(render("scene.gltf -o a.png --aov normal=link.png", 2).err, HasSubstr("two outputs"));
}

TEST(JobLine, WrongValuesAreRefused) {
  for (const std::string& line : Words{
           "[]", "{} {}", std::string(100'000, '['), R"({"time": 1e999})", R"({"samples": 0})",
           R"({"output": 3})", R"({"camera": {"fov": 40, "ortho_height": 1}})",
           R"({"camera": {"intrinsics": [1, 2, 3]}})",
           R"({"camera": {"camera_to_world": [[2, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]}})",
           R"({"nodes": {"a": {"matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]}}})",
           R"({"nodes": {"a": {"rotation": [0, 0, 0, 0]}}})", R"({"nodes": {"a": {"visible": 0}}})",
           R"({"materials": {"a": {"metallic": 2}}})", R"({"previous": {"size": [1, 1]}})"}) {
    EXPECT_THROW(app::parseJob(line, {}), app::UsageError) << line.substr(0, 99);
  }
}

TEST_F(Batch, APipeGetsEachImageBeforeItSendsTheNext) {
  ASSERT_EQ(mkfifo("jobs", 0600), 0);
  auto sender = std::async(std::launch::async, [] {
    std::ofstream pipe("jobs");
    int answered = 0;
    for (const char* file : {"0.png", "1.png"}) {
      pipe << "{}\n" << std::flush;
      for (int wait = 0; wait < 6000 && !std::filesystem::exists(file); ++wait) usleep(10'000);
      answered += std::filesystem::exists(file) ? 1 : 0;
    }
    return answered;
  });
  EXPECT_THAT(render("scene.gltf --jobs jobs -o #.png --events").out,
              HasSubstr(R"({"status":"written","input":"jobs","line":2,"files":["1.png"]})"));
  EXPECT_EQ(sender.get(), 2);
}

TEST_F(Batch, AnImageThatIsLostWithTheDeviceIsMadeAgain) {
  const Device own;
  const Image green =
      imageOf({3, 2}, Format::RGBA8Unorm, [](auto, auto) { return vec4(0, 1, 0, 1); });
  const auto submit = [&] {
    own.recover();
    const Texture texture = Texture::renderTarget(own, green.size());
    texture.write(green.bytes());
    Encoder encoder(own);
    app::Parcel parcel{.outputs = {.color = "a.png"}, .color = encoder.read(texture)};
    encoder.submit();
    return parcel;
  };
  app::Progress progress(1, false, false);
  app::Delivery delivery(progress, 30);
  app::Parcel parcel = submit();
  parcel.again = submit;
  delivery.add(parcel);
  own.simulateLoss();
  delivery.finish();
  EXPECT_EQ(progress.finish().written, 1);
  EXPECT_EQ(own.generation(), 1);
  EXPECT_EQ(loadImage("a.png"), green);
}

}  // namespace
}  // namespace weft::test
