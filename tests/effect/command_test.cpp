#include <filesystem>
#include <weft/effect/effect_renderer.hpp>
#include <weft/io/image_file.hpp>

#include "effect_command.hpp"
#include "shaders.hpp"
#include "support/assets.hpp"
#include "support/errors.hpp"
#include "values.hpp"
#include "window.hpp"

namespace weft::test {
namespace {

class EffectCommand : public testing::Test {
 protected:
  void write(const std::string& declarations, const std::string& color) {
    options.file = folder.write("my effect.WGSL",
                                "\xEF\xBB\xBF#include \"weft/effect.wgsl\"\r\n" + declarations +
                                    "\r\n@fragment fn effectFragment(input: EffectVertexOutput) -> "
                                    "@location(0) vec4f {\r\n\treturn " +
                                    color + ";\r\n}");
  }

  TemporaryFolder folder;
  app::EffectOptions options{
      .output = folder.path("out.png"), .size = {4, 2}, .device = {.adapter = "0"}};
};

TEST_F(EffectCommand, AStillTakesUniformsTexturesAndAScissorAndIsNotEncoded) {
  const Image photo =
      imageOf({4, 2}, Format::RGBA8Unorm, [](auto x, auto y) { return vec4(x / 5.0, y, 0, 1); });
  saveImage(photo, folder.path("a=b.png"));
  write("var photo: texture_2d<f32>; var<uniform> tint: vec3f; var<uniform> time: f32;",
        "sampleAt(photo, input.uv) + vec4f(tint * time, 0)");
  options.arguments.addTexture("photo=" + folder.path("a=b.png"));
  options.arguments.addUniform("tint=0,0,0.25");
  options.time = 2;
  options.scissor = app::parseScissor("0.25,0,1,1");
  app::runEffect(options);
  EXPECT_TRUE(matches(
      loadImage(options.output),
      [&](auto x, auto y) {
        return x == 0 ? vec4(0, 0, 0, 1) : photo.at(x, y) + vec4(0, 0, 0.5, 0);
      },
      step));

  options.arguments.addUniform("tnit=1");
  EXPECT_THROW(app::runEffect(options), app::UsageError);
  options.arguments = {};
  EXPECT_TRUE(
      fails(ErrorCode::UnsetBinding, [&] { app::runEffect(options); }, {"--texture photo="}));
}

TEST_F(EffectCommand, ASequenceNumbersItsFilesAndFeedsPreviousBackFromFrame0) {
  write("var previous: texture_2d<f32>; var<uniform> frame: u32; var<uniform> time: f32;",
        "vec4f(f32(frame), time, sampleAt(previous, input.uv).b + 1, 1)");
  options.batch.frames = app::parseFrameRange("9-11");
  options.batch.fps = 4;
  EXPECT_THROW(app::runEffect(options), app::UsageError);
  options.output = folder.path("#1-###.exr");
  app::runEffect(options);
  EXPECT_TRUE(matches(loadImage(folder.path("#1-009.exr")), {9, 2.25, 10, 1}, 0));
  EXPECT_TRUE(matches(loadImage(folder.path("#1-011.exr")), {11, 2.75, 12, 1}, 0));
  EXPECT_FALSE(std::filesystem::exists(folder.path("#1-012.exr")));
  EXPECT_THROW(app::parseFrameRange("5-4"), app::UsageError);
}

TEST_F(EffectCommand, ABrokenShaderNamesItsPlaceAndWritesNothing) {
  write("", "nope");
  EXPECT_TRUE(
      fails(ErrorCode::ShaderInvalid, [&] { app::runEffect(options); }, {options.file + ":4:9: "}));
  EXPECT_FALSE(std::filesystem::exists(options.output));
}

TEST(WindowSurface, OutlastsALossAtAnyPointOfAFrame) {
  if (std::getenv("WEFT_TEST_WINDOWS") == nullptr)
    GTEST_SKIP() << "CTest runs it as effect_surface, under Xvfb";
  const Device own;
  app::Window window(own, {32, 32}, "loss");
  Surface& surface = window.surface();
  const auto clear = [&](const Texture& texture) {
    const RenderAttachment target{.texture = texture};
    Encoder encoder(own);
    encoder.beginRender({&target, 1});
    encoder.submit();
  };
  own.simulateLoss();
  const Texture beforeDrawing = surface.acquire();
  own.simulateLoss();
  EXPECT_TRUE(fails(ErrorCode::DeviceLost, [&] { clear(beforeDrawing); }));
  surface.present();
  clear(surface.acquire());
  own.simulateLoss();
  own.recover();
  surface.present();
  clear(surface.acquire());
  surface.present();
  EXPECT_EQ(own.generation(), 3);
}

TEST(WindowSurface, MisuseOfItsTextureNeverAborts) {
  if (std::getenv("WEFT_TEST_WINDOWS") == nullptr)
    GTEST_SKIP() << "CTest runs it as effect_surface, under Xvfb";
  app::Window window(device(), {32, 32}, "surface");
  Surface& surface = window.surface();
  EffectTask task{.effect = effectOf("vec4f(1)"), .target = surface.acquire()};
  EXPECT_EQ(surface.acquire(), task.target);
  EXPECT_TRUE(fails(ErrorCode::InvalidArgument, [&] { return task.target.read(); }));
  Encoder late(device());
  task.record(late);
  surface.present();
  surface.present();
  EXPECT_TRUE(fails(ErrorCode::StaleHandle, [&] { late.submit(); }));
  EXPECT_TRUE(fails(ErrorCode::StaleHandle, [&] { task.execute(); }));

  EffectRenderer renderer(surface);
  renderer.add({.effect = task.effect});
  for (const Size size : {Size{32, 0}, Size{16, 48}, Size{32, 32}}) {
    task.target = surface.acquire();  // It is never presented.
    surface.resize(size);
    EXPECT_EQ(renderer.render(), size.empty() ? 0 : 1);
  }
  EXPECT_TRUE(surface.acquire());
}

}  // namespace
}  // namespace weft::test
