// Each of these tests fails by killing its program. commands_test.cpp has the errors' codes.
#include <fmt/core.h>

#include <array>
#include <limits>
#include <weft/core/log.hpp>
#include <weft/gpu/commands.hpp>
#include <weft/gpu/reflection.hpp>

#include "support/errors.hpp"
#include "support/pixels.hpp"
#include "support/properties.hpp"

namespace weft::test {
namespace {

using enum ErrorCode;

template <class Items>
auto anyOf(const Items& items) {
  return items[pick(items.size())];
}

/// Mostly valid, and otherwise at some edge.
std::uint32_t anyNumber() {
  return oneIn(4) ? anyOf(std::array{2U, 3U, 4U, 63U, 64U, 65536U, 1U << 31U, ~0U}) : pick(2);
}

Subresources anyRange() {
  return oneIn(3) ? Subresources{anyNumber(), anyNumber(), anyNumber(), anyNumber()}
                  : Subresources{};
}

RenderState anyState() {
  if (!oneIn(3)) return {};
  const BlendEquation equation{static_cast<BlendFactor>(pick(11)),
                               static_cast<BlendFactor>(pick(11)),
                               static_cast<BlendOperation>(pick(5))};
  return {.mode = static_cast<DrawMode>(pick(4)),
          .depthWrite = oneIn(2),
          .depthClamp = oneIn(4),
          .blend = oneIn(3) ? Blend{equation, equation} : Blend{},
          .streams = {VertexStream{static_cast<std::uint8_t>(pick(3) * 7 + pick(3)),
                                   oneIn(2),
                                   {static_cast<VertexFormat>(pick(6))}}}};
}

/// Calls on one encoder, with no regard for the rules.
class Monkey {
 public:
  Monkey() {
    for (int count = 0; count < 3; ++count) {
      textures_.push_back(Texture::renderTarget(device(), {4, 4}));
      tolerate([&] { textures_.back() = anyTexture(); });
      buffers_.emplace_back(device(), 64, bufferUsage);
    }
  }

  void act() {
    tolerate([&] {
      if (oneIn(4)) {
        changeResources();
      } else {
        drawing_ && !oneIn(8) ? draw() : record();
      }
    });
  }

  void submit() {
    tolerate([&] { encoder_->submit(); });
    drawing_ = false;
    if (!oneIn(8)) encoder_.emplace(device());
  }

 private:
  static constexpr Usage copies = Usage::CopySource | Usage::CopyTarget;
  static constexpr Usage bufferUsage =
      copies | Usage::Uniform | Usage::Vertex | Usage::Index | Usage::Indirect;

  static void tolerate(const std::function<void()>& call) {
    try {
      call();
    } catch (const Error& error) {
      RC_ASSERT(error.code() != DeviceLost);
    }
  }

  static Texture anyTexture() {
    const TextureShape shape{
        {1U << pick(4), 4},
        anyOf(std::array{Format::RGBA8Unorm, Format::RGBA8UnormSrgb, Format::R32Uint,
                         Format::RGBA32Float, Format::Depth16Unorm, Format::Depth32Float}),
        1 + pick(2),
        oneIn(3) ? 6U : 1U,
        oneIn(6) ? 2U : 0U};
    const Usage usage =
        oneIn(3) ? static_cast<Usage>(pick(32)) : copies | Usage::Sampled | Usage::Attachment;
    return {device(), shape, usage, std::string_view("a\0\xFF", 3)};
  }

  static Shader anyShader() {
    static const Shader shader = Shader::fromText(R"(
      #include "weft/samplers.wgsl"
      var image: $IMAGE;
      var<uniform> value: vec4f;
      @vertex fn place() -> @builtin(position) vec4f { return value; }
      @fragment fn shade() -> @location(0) vec4f { return vec4f(f32(textureDimensions(image).x)); }
      @compute @workgroup_size(1) fn main() { _ = textureDimensions(image).x + u32(value.x); })");
    constexpr std::array types{"texture_cube<f32>", "texture_3d<f32>", "texture_depth_2d",
                               "texture_storage_2d<rgba8unorm, write>", "texture_2d_array<u32>"};
    return shader.define("IMAGE", oneIn(3) ? anyOf(types) : "texture_2d<f32>");
  }

  void bindAll() {
    encoder_->bind("image", anyOf(textures_), anyRange());
    oneIn(3) ? encoder_->bind("value", anyOf(buffers_)) : encoder_->setUniform("value", vec4(0));
  }

  void beginRender() {
    std::vector<RenderAttachment> attachments(1 + pick(2));
    for (RenderAttachment& attachment : attachments) {
      attachment = {anyOf(textures_),
                    oneIn(4) ? anyNumber() : 0,
                    oneIn(4) ? anyNumber() : 0,
                    oneIn(2),
                    oneIn(2),
                    oneIn(3),
                    vec4(anyOf(std::array{0.0F, 0.0F, 1.0F, -2.0F,
                                          std::numeric_limits<float>::quiet_NaN()}))};
    }
    encoder_->beginRender(attachments);
    drawing_ = true;
  }

  void changeResources() {
    const std::vector<std::byte> zeros(std::size_t{4} << pick(8));
    const std::vector<std::function<void()>> calls{
        [&] { textures_[pick(3)] = anyTexture(); },
        [&] { buffers_[pick(3)] = Buffer(device(), pick(80), static_cast<Usage>(pick(512))); },
        [&] { anyOf(textures_).write(zeros, anyNumber()); },
        [&] { anyOf(buffers_).write(zeros, anyNumber()); },
        [&] { std::ignore = anyOf(readbacks_).bytes(); },
        [&] { std::ignore = anyOf(readbacks_).ready(); },
        [&] { readbacks_[pick(readbacks_.size())] = {}; },
        [&] { device().waitFor(oneIn(2) ? anyNumber() : ~std::uint64_t{0}); },
        [&] { submit(); },
    };
    anyOf(calls)();
  }

  void record() {
    Encoder& gpu = *encoder_;
    const std::vector<std::function<void()>> calls{
        [&] { beginRender(); },
        [&] { beginRender(); },
        [&] { gpu.endRender(), drawing_ = false; },
        [&] { bindAll(), gpu.dispatchGroups(anyShader(), {pick(2), 1, oneIn(4) ? ~0U : 1}); },
        [&] { bindAll(), gpu.dispatchIndirect(anyShader(), anyOf(buffers_), 4ULL * anyNumber()); },
        [&] { gpu.clear(anyOf(buffers_)); },
        [&] { gpu.copy(anyOf(buffers_), anyOf(buffers_)); },
        [&] { gpu.copy(anyOf(textures_), anyOf(textures_), anyRange(), anyRange()); },
        [&] { readbacks_.push_back(gpu.read(anyOf(buffers_))); },
        [&] { readbacks_.push_back(gpu.read(anyOf(textures_), anyNumber(), anyNumber())); },
        [&] { gpu.timestamp(), readbacks_.push_back(gpu.readTimestamps()); },
    };
    anyOf(calls)();
  }

  void draw() {
    Encoder& gpu = *encoder_;
    const auto anyRect = [] { return Rect{anyNumber(), anyNumber(), anyNumber(), anyNumber()}; };
    const std::vector<std::function<void()>> calls{
        [&] { bindAll(), gpu.setProgram(anyShader(), anyState()); },
        [&] { bindAll(), gpu.setProgram(anyShader()), gpu.setIndexBuffer(anyOf(buffers_)); },
        [&] { gpu.setVertexBuffer(anyNumber(), anyOf(buffers_), anyNumber()); },
        [&] { gpu.setVertexData(anyNumber(), std::vector<std::byte>(pick(20))); },
        [&] { oneIn(2) ? gpu.setViewport(anyRect()) : gpu.setScissor(anyRect()); },
        [&] { gpu.draw(pick(4), pick(3), anyNumber(), anyNumber()); },
        [&] {
          gpu.drawIndexed(
              {pick(4), pick(3), anyNumber(), static_cast<int>(anyNumber()), anyNumber()});
        },
        [&] { gpu.drawIndexedIndirect(anyOf(buffers_), anyNumber(), anyNumber()); },
    };
    anyOf(calls)();
  }

  std::vector<Texture> textures_;
  std::vector<Buffer> buffers_;
  std::vector<Readback> readbacks_{1};
  std::optional<Encoder> encoder_{std::in_place, device()};
  bool drawing_ = false;
};

TEST(Aborts, AnySequenceOfCallsLeavesTheDeviceUsable) {
  const Image white = imageOf({2, 2}, Format::RGBA8Unorm, [](auto, auto) { return vec4(1); });
  const WarningHandler usual = setWarningHandler([](std::string_view) {});
  EXPECT_TRUE(holdsFor(3000, [&] {
    Monkey monkey;
    for (std::uint32_t call = pick(16); call > 0; --call) monkey.act();
    monkey.submit();
    RC_ASSERT(Texture::fromImage(device(), white).read() == white);
  }));
  setWarningHandler(usual);
}

TEST(Aborts, WaitingForASubmissionThatWasNeverMadeReturns) {
  const std::uint64_t last = device().lastSubmission();
  device().waitFor(last + 1000);
  EXPECT_EQ(device().lastSubmission(), last);
}

/// `pattern`, with {0} as each number below `count` and {1} as the next.
std::string repeated(std::string_view pattern, int count) {
  std::string text;
  for (int index = 0; index < count; ++index)
    text += fmt::format(fmt::runtime(pattern), index, index + 1);
  return text;
}

TEST(Aborts, ShadersThatWouldOverflowTheCompilersStackAreRefused) {
  const auto compile = [](const std::string& text) {
    return [=] { return reflectChecked(device(), Shader::fromText(text)); };
  };
  for (const char* link :
       {"const c{0} = c{1};\n", "alias c{0} = c{1};\n", "fn c{0}() {{ c{1}(); }}\n"}) {
    EXPECT_TRUE(fails(ShaderInvalid, compile(repeated(link, 100000)), {":4097:", "declarations"}));
  }
  EXPECT_EQ(compile(repeated("const c{0} = c{1};", 4095) + "const c4095 = 1;")().names.size(),
            4096);
  EXPECT_TRUE(fails(ShaderInvalid, compile(repeated("@fragment fn e{0}() {{}}\n", 300)),
                    {":257:", "entry points"}));
  EXPECT_TRUE(fails(ShaderInvalid, compile(std::string(std::size_t{17} << 20U, ';')), {"16 MiB"}));
  EXPECT_THAT(
      compile("#if " + repeated("A || !A && A || ", 50000) + "!A\nconst a = 1;\n#endif")().names,
      testing::ElementsAre("a"));
}

// On lavapipe 22 the layout skips the fourth place, and each value must still arrive.
TEST(Aborts, AShaderMayBranchOnAnyOfItsUniforms) {
  constexpr int uniforms = 6;
  const Shader shader = Shader::fromText(
      repeated("var<uniform> u{0}: vec4u;", uniforms) +
      "var<storage, read_write> result: array<u32>; @compute @workgroup_size(1) fn main() {" +
      repeated("if (u{0}.y > 0u) {{ result[0] += u{0}.x; }}", uniforms) +
      repeated("result[1] = result[{1} % 4] * 3u ^ result[2];", 50) + "}");
  const Buffer result(device(), 16, Usage::Storage | Usage::CopySource);
  Encoder encoder(device());
  encoder.bind("result", result);
  for (int index = 0; index < uniforms; ++index) {
    encoder.setUniform(fmt::format("u{}", index), uvec4(1 << index, index % 2, 0, 0));
  }
  encoder.dispatchGroups(shader, {1, 1, 1});
  encoder.submit();
  EXPECT_EQ(result.read().front(), std::byte{0b101010});
}

TEST(Aborts, NestedStructsAreReflectedInBoundedMemory) {
  const wgsl::Module module = reflect(
      Shader::fromText(repeated("struct S{0} {{ a: S{1}, b: S{1}, c: S{1}, d: S{1} }}", 15) +
                       "alias S15 = f32;" + repeated("var<storage> v{0}: S0;", 1000)));
  std::size_t fields = 0;
  for (const wgsl::Resource& resource : module.resources) fields += resource.fields.size();
  EXPECT_LT(fields, 200000);
  EXPECT_EQ(module.resources.at(0).fields.at(0).size, 0);
}

}  // namespace
}  // namespace weft::test
