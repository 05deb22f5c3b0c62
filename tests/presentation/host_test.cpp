#include <weft/gpu/webgpu.hpp>

#include "probes.hpp"

namespace weft::test {
namespace {

using enum ErrorCode;

// A Device of its own stands in for the host, and Weft sees only its raw handles.

Scene greenScene() {
  Scene scene;
  addShape(scene, shapes::quad(vec2(4)), unlit({0, 1, 0, 1}));
  return scene;
}

constexpr vec4 green{0, 1, 0, 1};

TEST(Host, ItsTextureIsDrawnToAndItsErrorScopeSeesNothingOfWefts) {
  const Device host({.baseline = true});
  const HostDevice handles = nativeDevice(host);
  const Device adopted = adoptDevice(handles);
  const Texture screen = Texture::renderTarget(host, {5, 3}, Format::RGBA16Float);
  View view = plainView();
  view.target = adoptTexture(adopted, nativeTexture(screen));
  EXPECT_EQ(view.target.shape(), screen.shape());
  EXPECT_EQ(view.target.usage(), screen.usage());
  EXPECT_FALSE(adopted.capabilities().timestamps);

  wgpuDevicePushErrorScope(handles.device, WGPUErrorFilter_Validation);
  Renderer(adopted).render(greenScene(), view);
  EXPECT_FALSE(adopted.supports(Format::RGBA8UnormSrgb, Usage::Storage));
  WGPUErrorType seen = WGPUErrorType_Unknown;
  wgpuDevicePopErrorScope(
      handles.device,
      {.mode = WGPUCallbackMode_AllowSpontaneous,
       .callback = [](WGPUPopErrorScopeStatus, WGPUErrorType type, WGPUStringView, void* result,
                      void*) { *static_cast<WGPUErrorType*>(result) = type; },
       .userdata1 = &seen});
  EXPECT_EQ(seen, WGPUErrorType_NoError);
  EXPECT_TRUE(matches(screen.read(), green, 0));
}

TEST(Host, WrongHandlesAreErrors) {
  const Device host;
  const Device adopted = adoptDevice(nativeDevice(host));
  EXPECT_TRUE(fails(InvalidArgument, [] { adoptDevice({}); }));
  EXPECT_TRUE(fails(InvalidArgument, [&] { adoptTexture(adopted, nullptr); }));
  EXPECT_TRUE(fails(InvalidArgument, [&] { replaceDevice(adopted, nativeDevice(host)); }));
  const Texture volume(host, {.size = {2, 2}, .depth = 2}, Usage::Sampled);
  EXPECT_TRUE(fails(Unsupported, [&] { adoptTexture(adopted, nativeTexture(volume)); }));

  const Scene scene = greenScene();
  Renderer own(adopted);
  const Texture screen = Texture::renderTarget(host, {4, 4});
  View view = plainView();
  view.target = adoptTexture(adopted, nativeTexture(screen));
  own.render(scene, view);
  wgpuTextureDestroy(nativeTexture(screen));
  EXPECT_TRUE(fails(StaleHandle, [&] { own.render(scene, view); }, {"destroyed"}));
  EXPECT_TRUE(fails(StaleHandle, [&] { std::ignore = view.target.read(); }));
}

TEST(Host, FramesReportALossUntilTheHostBringsAnotherDevice) {
  const Device host;
  const Device adopted = adoptDevice(nativeDevice(host));
  const Texture screen = Texture::renderTarget(host, {4, 4}, Format::RGBA16Float);
  const Scene scene = greenScene();
  Renderer own(adopted);
  View view = plainView();
  view.target = adoptTexture(adopted, nativeTexture(screen));
  own.render(scene, view);

  host.simulateLoss();
  EXPECT_EQ(own.render({scene}, std::array{&view}).status, FrameResult::Status::DeviceLost);
  EXPECT_TRUE(fails(DeviceLost, [&] { own.render(scene, view); }, {"replaceDevice"}));
  host.recover();
  replaceDevice(adopted, nativeDevice(host));
  EXPECT_TRUE(fails(StaleHandle, [&] { own.render(scene, view); }, {"adopt"}));
  view.target = adoptTexture(adopted, nativeTexture(screen));
  own.render(scene, view);
  EXPECT_TRUE(matches(screen.read(), green, 0));
}

}  // namespace
}  // namespace weft::test
