#include <fmt/core.h>

#include "batch/batch_options.hpp"
#include "support/pixels.hpp"
#include "support/properties.hpp"
#include "yard.hpp"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

bool touchesAnEdge(const Image& ids) {
  const auto [width, height] = ids.size();
  for (std::uint32_t y = 0; y < height; ++y) {
    for (std::uint32_t x = 0; x < width; ++x) {
      const bool onEdge = x == 0 || y == 0 || x + 1 == width || y + 1 == height;
      if (onEdge && ids.at(x, y).x != 0) return true;
    }
  }
  return false;
}

TEST_F(Batch, AFrameIsTheSameInEveryRangeAndShard) {
  for (const std::string kind : {"", "--turntable --turn-frames 8 --animation slide"}) {
    SCOPED_TRACE(kind);
    const auto frames = [&](const char* folder, const char* more) {
      std::filesystem::remove_all(folder);
      render(
          fmt::format("yard.gltf --samples 2 --fps 2 -o {0}/##.exr --aov velocity={0}/v##.exr "
                      "--aov id={0}/i##.exr {1} {2}",
                      folder, kind, more));
    };
    frames("all", "--frames 0-7");
    frames("part", "--frames 2-9 --shard 1/4");
    EXPECT_THAT(filesIn("part"),
                ElementsAre("03.exr", "07.exr", "i03.exr", "i07.exr", "v03.exr", "v07.exr"));
    for (const std::string& name : filesIn("part"))
      EXPECT_TRUE(same("part/" + name, "all/" + name)) << name;
    EXPECT_EQ(static_cast<bool>(matches(loadImage("all/v00.exr"), {0, 0, 0, 1}, 0)), kind.empty());
    EXPECT_FALSE(same("all/i03.exr", "all/i07.exr"));
    for (int frame = 0; frame < 8; ++frame)
      EXPECT_FALSE(touchesAnEdge(loadImage(fmt::format("all/i0{}.exr", frame)))) << frame;
  }
}

TEST_F(Batch, ExposureHoldsAsTheSceneChanges) {
  writeFile("fade.wgsl",
            "fn customSurface(point: SurfacePoint, surface: ptr<function, Surface>) {\n"
            "  (*surface).baseColor = vec3f(exp2(-point.time));\n}");
  render("lit.gltf --material 0=fade.wgsl --frames 0-2 --fps 1 -o #.exr");
  const float first = loadImage("0.exr").at(9, 9).g;
  EXPECT_NEAR(first, 0.18, 0.03);
  EXPECT_NEAR(loadImage("2.exr").at(9, 9).g, first / 4, 1e-3);
}

TEST_F(Batch, OneBadSceneSparesTheRestAndARerunSkipsThem) {
  writeFile("bad.glb", "glTF");
  const std::string scenes = "lit.gltf bad.glb yard.gltf scene.gltf -o out/";
  EXPECT_THAT(render(scenes, 1).err, AllOf(HasSubstr("bad.glb"), HasSubstr("1 failed, 3 written")));
  EXPECT_THAT(filesIn("out"), ElementsAre("lit.png", "scene.png", "yard.png"));
  render("yard.gltf -o alone.png");
  EXPECT_TRUE(same("alone.png", "out/yard.png"));

  std::filesystem::copy_file("scene.gltf", "bad.glb",
                             std::filesystem::copy_options::overwrite_existing);
  writeFile("lit.gltf", "never read again");
  EXPECT_THAT(render(scenes + " --skip-existing").err, HasSubstr("1 written and 3 skipped"));
  EXPECT_TRUE(same("out/bad.png", "out/scene.png"));
}

TEST_F(Batch, OutputsThatWouldClashAreRefusedAtOnce) {
  std::filesystem::create_directory_symlink(".", "here");
  const Words before = filesIn(".");
  for (const char* clash :
       {"lit.gltf yard.gltf -o a.png", "a/x.glb b/x.gltf -o {name}.png --shard 0/2",
        "lit.gltf -o a.exr --aov depth=here/a.exr", "lit.gltf -o a.png --ids-json ./a.png",
        "a.glb a1.glb -o {name}#.png --frames 0-10"}) {
    EXPECT_THAT(render(clash, 2).err, HasSubstr("two outputs"));
  }
  EXPECT_THAT(render("lit.gltf -o a.png --turntable", 2).err, HasSubstr("####"));
  EXPECT_THAT(render("lit.gltf -o a.mp4", 2).err, HasSubstr("--frames"));
  EXPECT_THAT(render("lit.gltf -o a.mp4 --turntable --shard 0/2", 2).err, HasSubstr("--shard"));
  EXPECT_THAT(render("lit.gltf -o a.mp4 --turntable --size 9x8", 2).err, HasSubstr("even"));
  EXPECT_THAT(render("lit.gltf -o a#.png --turntable --shard 2/2", 2).err, HasSubstr("--shard"));
  EXPECT_EQ(filesIn(".").size(), before.size() + 2);  // What the program printed.
}

TEST_F(Batch, AVideoHasItsFramesAndTrueColours) {
  for (const std::string name : {"./-a:$(b);%d.MP4", "./a.webm"}) {
    render("scene.gltf --camera aside --set background=#20c040 --frames 3-7 --fps 25 -o " + name);
    EXPECT_THAT(outputOf("ffprobe -show_streams " + name),
                AllOf(HasSubstr("color_space=bt709"), HasSubstr("color_primaries=bt709"),
                      HasSubstr("color_range=tv"), HasSubstr("color_transfer=iec61966-2-1"),
                      HasSubstr("r_frame_rate=25/1")));
    const std::string planes = outputOf("ffmpeg -i " + name + " -f rawvideo -pix_fmt yuv420p -");
    ASSERT_EQ(planes.size(), 5 * 48 * 32 * 3 / 2);
    // BT.601 would give 129.
    const double luma = 16 + (0.2126 * 0x20 + 0.7152 * 0xC0 + 0.0722 * 0x40) * 219 / 255;
    EXPECT_NEAR(static_cast<unsigned char>(planes[500]), luma, 1.5);
  }
}

TEST_F(Batch, AVideoThatFailsLeavesTheEarlierFile) {
  std::filesystem::create_directories("out");
  writeFile("out/a.mp4", "earlier");
  const Words path{"PATH=" + std::filesystem::current_path().string()};
  const std::string command = "scene.gltf --frames 0-3 -o out/a.mp4";
  EXPECT_THAT(render(command, 1, path).err, HasSubstr("install"));
  writeFile("ffmpeg", "#!/bin/sh\necho half; echo 'no such encoder' >&2; exit 1\n");
  std::filesystem::permissions("ffmpeg", std::filesystem::perms::owner_all);
  EXPECT_THAT(render(command, 1, path).err,
              AllOf(HasSubstr("no such encoder"), HasSubstr(" 0 written")));
  EXPECT_THAT(filesIn("out"), ElementsAre("a.mp4"));
  EXPECT_EQ(readFile("out/a.mp4"), "earlier");
}

TEST_F(Batch, AnEffectThatFeedsBackReplaysEarlierFrames) {
  writeFile("count.wgsl", R"(#include "weft/effect.wgsl"
    var previous: texture_2d<f32>;
    @fragment fn effectFragment(input: EffectVertexOutput) -> @location(0) vec4f {
      return vec4f(sampleAt(previous, input.uv).rgb + 1, 1);
    })");
  for (const std::string command :
       {"effect count.wgsl",
        "render scene.gltf --effect count.wgsl --samples 2 --set bloom.enabled=false"}) {
    std::filesystem::remove_all("out");
    const Outcome outcome =
        weft(split(command + " --size 4x4 --frames 2-6 --shard 1/3 -o out/#.exr"));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(filesIn("out"), ElementsAre("3.exr", "6.exr"));
    EXPECT_TRUE(matches(loadImage("out/6.exr"), {7, 7, 7, 1}, 0)) << command;
  }
  EXPECT_EQ(weft(split("effect count.wgsl --size 16x16 --frames 0-2 -o a.mp4")).status, 0);
  EXPECT_THAT(outputOf("ffprobe -show_streams a.mp4"), HasSubstr("nb_frames=3"));
}

TEST(Shards, ShareEveryOutputOnce) {
  EXPECT_TRUE(rc::check([] {
    const std::uint32_t count = *rc::gen::inRange(1U, 9U);
    const std::uint32_t outputs = *rc::gen::inRange(0U, 40U);
    std::uint64_t total = 0;
    for (app::Shard shard{0, count}; shard.index < count; ++shard.index) {
      std::uint64_t owned = 0;
      for (std::uint32_t output = 0; output < outputs; ++output)
        owned += shard.owns(output) ? 1 : 0;
      RC_ASSERT(owned == shard.shareOf(outputs));
      total += owned;
    }
    RC_ASSERT(total == outputs);
  }));
}

}  // namespace
}  // namespace weft::test
