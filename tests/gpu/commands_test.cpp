#include <array>
#include <cstring>
#include <weft/core/log.hpp>
#include <weft/gpu/commands.hpp>
#include <weft/gpu/surface.hpp>

#include "support/errors.hpp"
#include "support/pixels.hpp"

namespace weft::test {
namespace {

using enum ErrorCode;

Image gradient(Size size, Format format) {
  return imageOf(size, format,
                 [](std::uint32_t x, std::uint32_t y) { return vec4(x, y, x + y, 255) / 255.0F; });
}

void beginOn(Encoder& encoder, const Texture& texture) {
  const RenderAttachment attachment{.texture = texture};
  encoder.beginRender({&attachment, 1});
}

const Shader& copier() {
  static const Shader shader = Shader::fromText(R"(
    #include "weft/pixel_pass.wgsl"
    var source: texture_2d<f32>;
    fn shadePixel(pixel: vec2u) -> vec4f { return textureLoad(source, pixel, 0); })");
  return shader;
}

TEST(Readback, HasNoRowPadding) {
  for (const Size size : {Size{100, 100}, Size{33, 7}, Size{1, 1}, Size{64, 2}}) {
    for (const Format format :
         {Format::R8Unorm, Format::RGBA8Unorm, Format::RGBA16Float, Format::RGBA32Float}) {
      const Image image = gradient(size, format);
      EXPECT_TRUE(Texture::fromImage(device(), image).read() == image)
          << infoOf(format).name << ' ' << size.width;
    }
  }
}

TEST(Readback, OneThatIsDroppedOrHeldDoesNotDisturbTheNext) {
  const Image image = gradient({16, 16}, Format::RGBA8Unorm);
  const Texture texture = Texture::fromImage(device(), image);
  Readback held;
  for (int round = 0; round < 8; ++round) {
    Encoder encoder(device());
    const Readback pixels = encoder.read(texture);
    EXPECT_TRUE(fails(InvalidArgument, [&] { return pixels.bytes(); }, {"never submitted"}));
    if (round == 5) continue;
    encoder.submit();
    if (round == 2) held = pixels;
  }
  EXPECT_TRUE(texture.read() == image);
  EXPECT_TRUE(held.image() == image);
}

TEST(Texture, MipsOfSrgbAreAveragedInLinearLight) {
  const Image checks = imageOf({2, 2}, Format::RGBA8Unorm, [](std::uint32_t x, std::uint32_t y) {
    return vec4(vec3((x + y) % 2), 1);
  });
  const Texture texture = Texture::fromImage(device(), checks, Format::RGBA8UnormSrgb, true);
  EXPECT_TRUE(matches(texture.read(1), vec4(vec3(188.0F / 255), 1), 1.1F / 255));
}

TEST(Texture, OneOverTheDevicesLimitIsScaledDownWithAWarning) {
  const std::uint32_t limit = device().capabilities().maxTextureSize;
  const Image stripes =
      imageOf({2 * limit, 2}, Format::RGBA8Unorm,
              [&](std::uint32_t x, std::uint32_t y) { return vec4(x % 2, y, x < limit, x % 2); });
  std::vector<std::string> warnings;
  const WarningHandler usual =
      setWarningHandler([&](std::string_view line) { warnings.emplace_back(line); });
  for (const auto& [format, grey] :
       {std::pair(Format::RGBA8Unorm, 0.5F), std::pair(Format::RGBA8UnormSrgb, 188.0F / 255)}) {
    const Texture texture = Texture::fromImage(device(), stripes, format, true);
    EXPECT_EQ(texture.size(), (Size{limit, 2}));
    const auto expected = [&, mean = grey](std::uint32_t x, std::uint32_t y) {
      return vec4(mean, y, x < limit / 2, 0.5F);
    };
    EXPECT_TRUE(matches(texture.read(), expected, 0.6F / 255));
  }
  setWarningHandler(usual);
  EXPECT_THAT(warnings,
              testing::AllOf(testing::SizeIs(2), testing::Each(testing::HasSubstr("scaled down"))));
  EXPECT_TRUE(fails(LimitExceeded, [&] {
    return Texture::fromImage(device(), Image({limit + 1, 1}, Format::R32Uint));
  }));
}

TEST(Commands, TexturesMayBeReleasedBeforeTheSubmit) {
  const ObjectCounts before = device().counters().live;
  {
    const Texture target = Texture::renderTarget(device(), {1, 1});
    Encoder encoder(device());
    beginOn(encoder, target);
    for (int shade = 1; shade <= 20; ++shade) {
      const Commands::Scope scope(encoder);
      encoder.bind("source", Texture::fromImage(
                                 device(), imageOf({1, 1}, Format::RGBA8Unorm, [&](auto, auto) {
                                   return vec4(shade / 255.0F);
                                 })));
      encoder.setProgram(copier(), {.blend = Blend::additive()});
      encoder.draw(3);
    }
    encoder.submit();
    EXPECT_NEAR(target.read().at(0, 0).r * 255, 210, 0.5);
  }
  const ObjectCounts after = device().counters().live;
  EXPECT_EQ(after.textures, before.textures);
  EXPECT_EQ(after.textureViews, before.textureViews);
  EXPECT_LE(after.bindGroups, before.bindGroups + 1);  // The empty group is kept.
}

TEST(Commands, EachDispatchHasItsOwnUniform) {
  const Shader shader = Shader::fromText(R"(
    var<uniform> index: u32;
    var<storage, read_write> result: array<u32>;
    @compute @workgroup_size(1) fn main() { result[index] = index + 1; })");
  std::array<std::uint32_t, 600> words{};  // More than one chunk of the ring holds.
  const Buffer result(device(), sizeof words, Usage::Storage | Usage::CopySource);
  Encoder encoder(device());
  encoder.bind("result", result);
  for (std::uint32_t index = 0; index < words.size(); ++index) {
    encoder.setUniform("index", index);
    encoder.dispatchGroups(shader, {1, 1, 1});
  }
  encoder.submit();
  std::memcpy(words.data(), result.read().data(), sizeof words);
  for (std::uint32_t index = 0; index < words.size(); ++index) ASSERT_EQ(words[index], index + 1);
}

/// Each case does something that wgpu-native rejects or aborts on, and leaves the device usable.
class Misuse : public testing::Test {
 protected:
  void TearDown() override {
    const Image image = gradient({4, 4}, Format::RGBA8Unorm);
    EXPECT_TRUE(Texture::fromImage(device(), image).read() == image);
  }

  static testing::AssertionResult refuses(ErrorCode code,
                                          const std::function<void(Encoder&)>& record) {
    return fails(code, [&] {
      Encoder encoder(device());
      record(encoder);
      encoder.submit();
    });
  }

  testing::AssertionResult refusesDrawing(ErrorCode code,
                                          const std::function<void(Encoder&)>& draw) {
    return refuses(code, [&](Encoder& gpu) {
      beginOn(gpu, target);
      gpu.bind("source", other);
      gpu.setProgram(copier());
      draw(gpu);
    });
  }

  Texture target = Texture::renderTarget(device(), {8, 8});
  Texture other = Texture::renderTarget(device(), {4, 4}, Format::RGBA16Float);
  Buffer buffer{
      device(), 64,
      Usage::Index | Usage::Vertex | Usage::Indirect | Usage::CopySource | Usage::CopyTarget};
};

TEST_F(Misuse, OfTextures) {
  const auto create = [](TextureShape shape, Usage usage = Usage::Sampled) {
    return [=] { return Texture(device(), shape, usage); };
  };
  EXPECT_TRUE(fails(InvalidArgument, create({{0, 4}})));
  EXPECT_TRUE(fails(InvalidArgument, create({.size = {4, 4}, .mips = 0})));
  EXPECT_TRUE(fails(InvalidArgument, create({.size = {4, 4}, .mips = 4})));
  EXPECT_TRUE(fails(LimitExceeded, create({{1U << 20U, 1}})));
  EXPECT_TRUE(fails(Unsupported, create({{4, 4}}, Usage::None)));
  EXPECT_TRUE(fails(Unsupported, create({{4, 4}, Format::RGBA8UnormSrgb}, Usage::Storage)));
  EXPECT_TRUE(fails(InvalidArgument, [] { return Texture().read(); }));
  EXPECT_TRUE(fails(InvalidArgument, [&] { return target.read(1); }));
  EXPECT_TRUE(fails(InvalidArgument, [&] { return create({{4, 4}})().read(); }));
  EXPECT_TRUE(fails(InvalidArgument, [&] { target.write(bytesOf(1)); }));
  EXPECT_TRUE(fails(InvalidArgument, [&] { target.update(Image({16, 4}, Format::RGBA8Unorm)); }));
  EXPECT_TRUE(fails(DeviceRejected, [&] {
    create({{1, 1}, Format::Depth32Float}, Usage::CopyTarget)().write(bytesOf(1.0F));
  }));
  EXPECT_EQ(Texture(device(), {{1, 1}}, Usage::Sampled, "not \xFF text").size(), (Size{1, 1}));
}

TEST_F(Misuse, OfBuffers) {
  EXPECT_TRUE(fails(LimitExceeded, [] { return Buffer(device(), ~0ULL, Usage::Storage); }));
  EXPECT_TRUE(fails(DeviceRejected, [] { return Buffer(device(), 16, Usage::None); }));
  EXPECT_TRUE(fails(InvalidArgument, [] { return Buffer().read(); }));
  EXPECT_TRUE(fails(InvalidArgument, [&] { buffer.write(bytesOf(1), 64); }));
  EXPECT_TRUE(fails(InvalidArgument, [&] { buffer.write(bytesOf(1), 2); }));
  EXPECT_EQ(Buffer(device(), 0, Usage::CopySource).read().size(), 16);
}

TEST_F(Misuse, OfTheEncoder) {
  EXPECT_TRUE(refuses(InvalidArgument, [](Encoder& gpu) { gpu.submit(); }));
  EXPECT_TRUE(refuses(InvalidAttachment, [](Encoder& gpu) { gpu.draw(3); }));
  EXPECT_TRUE(refuses(InvalidAttachment, [](Encoder& gpu) { gpu.beginRender({}); }));
  EXPECT_TRUE(refuses(LimitExceeded, [](Encoder& gpu) { gpu.setUniformBytes("u", {}); }));
  EXPECT_TRUE(refuses(DeviceRejected, [&](Encoder& gpu) { gpu.copy(buffer, buffer); }));
  EXPECT_TRUE(refuses(DeviceRejected, [&](Encoder& gpu) { gpu.copy(target, other); }));
  EXPECT_TRUE(refuses(DeviceRejected, [&](Encoder& gpu) {
    gpu.beginRender(std::to_array<RenderAttachment>({{target}, {other}}));
  }));
  EXPECT_TRUE(refuses(InvalidArgument, [](Encoder& gpu) {
    gpu.bind("source", Texture::renderTarget(Device(), {1, 1}));
  }));
}

TEST_F(Misuse, OfDispatches) {
  const Shader idle = Shader::fromText("@compute @workgroup_size(1) fn main() {}");
  const Shader huge = Shader::fromText("@compute @workgroup_size(4096) fn main() {}");
  EXPECT_TRUE(
      refuses(LimitExceeded, [&](Encoder& gpu) { gpu.dispatch(idle, uvec3(65536, 1, 1)); }));
  EXPECT_TRUE(refuses(LimitExceeded, [&](Encoder& gpu) {
    gpu.dispatch(Shader::fromText("@compute @workgroup_size(64) fn main() {}"), uvec3(~0U, 1, 1));
  }));
  EXPECT_TRUE(refuses(ShaderInvalid, [&](Encoder& gpu) { gpu.dispatch(huge, uvec3(1)); }));
  EXPECT_TRUE(
      refuses(ShaderInvalid, [&](Encoder& gpu) { gpu.dispatch(idle.entry("other"), uvec3(1)); }));
  for (const std::uint64_t offset : {2ULL, 60ULL, ~0ULL - 3}) {
    EXPECT_TRUE(refuses(InvalidArgument,
                        [&](Encoder& gpu) { gpu.dispatchIndirect(idle, buffer, offset); }));
  }
  const auto copyInto = [&](const Texture& source) {
    return [&, source](Encoder& gpu) {
      gpu.bind("pixelTarget", target);
      if (source) gpu.bind("source", source);
      gpu.dispatch(copier(), target.size());
    };
  };
  EXPECT_TRUE(refuses(UndeclaredAccess, copyInto({})));
  EXPECT_TRUE(refuses(DeviceRejected, copyInto(target)));
  EXPECT_TRUE(
      refuses(DeviceRejected, copyInto(Texture::renderTarget(device(), {1, 1}, Format::R32Uint))));
}

TEST_F(Misuse, OfDraws) {
  EXPECT_TRUE(refusesDrawing(InvalidArgument, [](Encoder& gpu) { gpu.setScissor({4, 4, 5, 1}); }));
  EXPECT_TRUE(
      refusesDrawing(InvalidArgument, [](Encoder& gpu) { gpu.setViewport({~0U, 0, 2, 1}); }));
  EXPECT_TRUE(refusesDrawing(InvalidAttachment, [&](Encoder& gpu) { gpu.clear(buffer); }));
  EXPECT_TRUE(refusesDrawing(InvalidAttachment, [&](Encoder& gpu) { beginOn(gpu, other); }));
  EXPECT_TRUE(
      refusesDrawing(DeviceRejected, [](Encoder& gpu) { gpu.drawIndexed({.indices = 3}); }));
  EXPECT_TRUE(
      refusesDrawing(DeviceRejected, [&](Encoder& gpu) { gpu.setVertexBuffer(999, buffer); }));
  EXPECT_TRUE(
      refusesDrawing(InvalidArgument, [&](Encoder& gpu) { gpu.setVertexBuffer(0, buffer, 128); }));
  EXPECT_TRUE(refusesDrawing(FeedbackLoop, [&](Encoder& gpu) {
    gpu.bind("source", target);
    gpu.draw(3);
  }));
  EXPECT_TRUE(refusesDrawing(BindingMismatch, [&](Encoder& gpu) {
    gpu.bind("source", buffer);
    gpu.draw(3);
  }));
  EXPECT_TRUE(refusesDrawing(DeviceRejected, [&](Encoder& gpu) {
    gpu.setIndexBuffer(buffer);
    gpu.drawIndexed({.indices = 17});
  }));
  EXPECT_TRUE(refusesDrawing(InvalidArgument, [&](Encoder& gpu) {
    gpu.setIndexBuffer(buffer);
    gpu.drawIndexedIndirect(buffer, 1, 3);
  }));
}

TEST_F(Misuse, OfSurfaces) {
  EXPECT_TRUE(fails(InvalidArgument, [] { return Surface(device(), NativeWindow{}, {4, 4}); }));
  EXPECT_FALSE(Surface(device(), Size{800, 0}).acquire());
  EXPECT_TRUE(fails(LimitExceeded, [] { return Surface(device(), Size{1U << 20U, 1}).acquire(); }));
}

}  // namespace
}  // namespace weft::test
