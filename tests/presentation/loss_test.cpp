#include <malloc.h>

#include <array>
#include <weft/modules/effect_module.hpp>
#include <weft/scene/shapes.hpp>

#include "support/errors.hpp"
#include "support/rendering.hpp"

namespace weft::test {
namespace {

using Status = FrameResult::Status;

// Each test has a device of its own, and a pipeline that is quick to compile again.

Scene greenQuad() {
  Scene scene;
  Material material = unlit(vec4(1));
  material.baseColorMap = {scene.addImage(
      imageOf({2, 2}, Format::RGBA8Unorm, [](auto, auto) { return vec4(0, 1, 0, 1); }))};
  addShape(scene, shapes::quad(vec2(4)), material);
  return scene;
}

constexpr vec4 green{0, 1, 0, 1};

TEST(Loss, TheFrameReportsItVoidsItsLeasesAndTheNextIsRight) {
  Renderer own;
  const Scene scene = greenQuad();
  View first = plainView();
  View second = plainView();
  second.settings.set("aa", "taa");
  second.timing = Timing::Passes;
  const std::array views{&first, &second};
  const FrameResult before = own.render({scene}, views);
  const Texture output = first.output();
  const Readback pending = first.readOutput();

  // The first view has been submitted when the second loses the device.
  pipelineOf(second).append(moduleOf(
      {.type = "Crash"}, [](ModuleContext& context) { context.draw.device.simulateLoss(); }));
  const FrameResult lost = own.render({scene}, views);
  pipelineOf(second).remove("Crash");
  EXPECT_EQ(lost.status, Status::DeviceLost);
  EXPECT_EQ(lost.deviceGeneration, before.deviceGeneration + 1);
  EXPECT_TRUE(fails(ErrorCode::DeviceLost, [&] { lost.check(); }));
  EXPECT_FALSE(lost.views[0].submitted);
  EXPECT_EQ(lost.views[0].lease.state(), Lease::State::Void);
  EXPECT_EQ(lost.views[1].lease.state(), Lease::State::Freed);
  EXPECT_EQ(before.views[1].lease.state(), Lease::State::Void);
  before.views[1].lease.wait();
  EXPECT_TRUE(pending.ready());
  EXPECT_TRUE(fails(ErrorCode::DeviceLost, [&] { std::ignore = pending.image(); }));

  const FrameResult after = own.render({scene}, views);
  after.check();
  EXPECT_GT(after.views[0].lease.submission(), before.views[1].lease.submission());
  EXPECT_THAT(after.views[1].resets,
              testing::Contains(Reset{ResetCause::DeviceLoss, "taaColor", ResetPolicy::Reseed}));
  EXPECT_EQ(first.output(), output);
  EXPECT_TRUE(matches(output.read(), green, 1e-3F));
  EXPECT_TRUE(matches(second.output().read(), green, 1e-3F));
  EXPECT_EQ(second.gpuTimes(true).has_value(), own.device().capabilities().timestamps);
}

TEST(Loss, AOneCameraProgramWithItsOwnObjectsNeverSeesIt) {
  Renderer own;
  const Device& device = own.device();
  const Scene scene = greenQuad();
  View view = plainView();
  view.target = Texture::renderTarget(device, {8, 8}, Format::RGBA16Float);

  const Image stripes =
      imageOf({2, 1}, Format::RGBA16Float, [](auto x, auto) { return vec4(x, 0, 0, 0); });
  Effect effect(device, {.fragment = Shader::fromText(R"(
    var sceneColor: texture_2d<f32>;
    var stripes: texture_2d<f32>;
    var<uniform> blue: f32;
    @fragment fn effectFragment(input: EffectVertexOutput) -> @location(0) vec4f {
      return textureLoad(sceneColor, vec2u(input.position.xy), 0) +
             textureLoad(stripes, vec2u(0), 1) + vec4f(0, 0, blue, 0);
    })")});
  effect.setTexture("stripes", Texture::fromImage(device, stripes, true));
  effect.set("blue", 0.25F);
  insertEffect(pipelineOf(view), effect);
  const Buffer table(device, 16, Usage::CopySource | Usage::CopyTarget);
  table.write(bytesOf(vec2(1, 2)), 8);
  table.write(bytesOf(3.0F), 8);

  const vec4 expected{0.5, 1, 0.25, 1};
  own.render(scene, view);
  device.simulateLoss();
  own.render(scene, view);
  EXPECT_TRUE(matches(view.target.read(), expected, 1e-3F));
  device.simulateLoss();
  EXPECT_TRUE(matches(own.renderImage(scene, view, {.samples = 1}), expected, 1e-3F));
  EXPECT_EQ(device.generation(), 2);
  EXPECT_THAT(table.read(), testing::ElementsAreArray(bytesOf(vec4(0, 0, 3, 2))));

  // Another renderer may be the one that finds out.
  device.simulateLoss();
  View other = plainView();
  Renderer(device).render(scene, other);
  own.render({scene}, std::array{&view}).check();
  EXPECT_TRUE(matches(view.target.read(), expected, 1e-3F));
}

TEST(Loss, WhileCommandsAreRecordedIsFoundBeforeTheyAreSubmitted) {
  const Device device;
  const RenderAttachment target{.texture = Texture::renderTarget(device, {2, 2})};
  const Shader idle = Shader::fromText("@compute @workgroup_size(1) fn idle() {}");
  const std::vector<std::function<void(Encoder&)>> recordings{
      [](Encoder&) {}, [&](Encoder& encoder) { encoder.beginRender({&target, 1}); },
      [&](Encoder& encoder) { encoder.dispatchGroups(idle, uvec3(1)); }};
  const std::size_t heap = mallinfo2().uordblks + mallinfo2().hblkhd;
  for (const bool losesFirst : {false, true}) {
    for (const auto& record : recordings) {
      EXPECT_TRUE(fails(ErrorCode::DeviceLost, [&] {
        Encoder encoder(device);
        if (losesFirst) device.simulateLoss();
        record(encoder);
        if (!losesFirst) device.simulateLoss();
        encoder.submit();
      }));
      device.recover();
    }
  }
  EXPECT_LT(mallinfo2().uordblks + mallinfo2().hblkhd, heap + (std::size_t{32} << 20U));

  Renderer own(device);
  View view = plainView();
  pipelineOf(view).append(
      moduleOf({.type = "Crash"}, [&, last = device.generation()](ModuleContext& context) {
        context.graph.addPass("Crash", [&](PassBuilder& pass) {
          pass.sideEffect();
          pass.setExecute([last](PassContext& gpu) {
            if (gpu.device().generation() == last) gpu.device().simulateLoss();
          });
        });
      }));
  own.render(greenQuad(), view);
  EXPECT_TRUE(matches(view.output().read(), green, 1e-3F));
}

// NVIDIA's driver can be loaded only some thirty times.
TEST(Loss, ManyRecoveriesAndManyDevicesExhaustNothing) {
  const auto isUsable = [](const Buffer& buffer) { return buffer.read().front() == std::byte{7}; };
  const auto bufferOn = [](const Device& device) {
    Buffer buffer(device, 16, Usage::CopySource | Usage::CopyTarget);
    buffer.write(bytesOf(7U));
    return buffer;
  };
  for (int opened = 0; opened < 40; ++opened) ASSERT_TRUE(isUsable(bufferOn(Device()))) << opened;
  const Device device;
  const Buffer buffer = bufferOn(device);
  while (device.generation() < 40) {
    device.simulateLoss();
    device.recover();
    ASSERT_TRUE(isUsable(buffer)) << device.generation();
  }
}

TEST(Loss, EveryCallOnALostDeviceThrowsUntilItRecovers) {
  const Device device;
  const Texture texture = Texture::renderTarget(device, {2, 2});
  const Buffer buffer(device, 16, Usage::CopySource | Usage::CopyTarget);
  std::optional<Encoder> open(std::in_place, device);
  const Readback arrived = [&] {
    Encoder encoder(device);
    Readback data = encoder.read(buffer);
    encoder.submit();
    return data;
  }();
  open->clear(buffer);
  device.simulateLoss();

  const auto isLost = [](const auto& call) { return fails(ErrorCode::DeviceLost, call); };
  EXPECT_TRUE(isLost([&] { std::ignore = arrived.bytes(); }));
  EXPECT_TRUE(isLost([&] { open->submit(); }));
  EXPECT_TRUE(isLost([&] { std::ignore = texture.read(); }));
  EXPECT_TRUE(isLost([&] { Texture::renderTarget(device, {2, 2}, Format::R16Float); }));
  EXPECT_TRUE(isLost([&] { Buffer(device, 16, Usage::Storage); }));
  device.wait();
  EXPECT_TRUE(device.hasFinished(device.lastSubmission()));
  EXPECT_TRUE(fails(ErrorCode::DeviceLost, [&] { device.recover(); }, {"Encoder"}));

  open.reset();
  device.recover();
  EXPECT_FALSE(device.isLost());
  EXPECT_TRUE(matches(texture.read(), vec4(0), 0));
  EXPECT_TRUE(device.supports(Format::R16Float, Usage::Attachment));
}

}  // namespace
}  // namespace weft::test
