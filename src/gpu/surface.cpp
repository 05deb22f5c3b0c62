#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <weft/gpu/commands.hpp>
#include <weft/gpu/surface.hpp>

#include "device_state.hpp"
#include "resources.hpp"

// wgpu-native aborts on any error in configuring a surface or taking its texture, so each step is
// checked first.

namespace weft {
namespace gpu {

struct SurfaceState {
  SurfaceState(Device owner, Size wanted) : device(std::move(owner)), size(wanted) {}
  SurfaceState(const SurfaceState&) = delete;
  SurfaceState& operator=(const SurfaceState&) = delete;
  ~SurfaceState() {
    if (!native) return;
    if (isOfLostDevice()) abandonAcquired();
    if (acquired) acquired->expire();
    device.wait();
  }

  [[nodiscard]] bool isOfLostDevice() const {
    return generation != device.generation() || device.isLost();
  }

  /// A lost device can neither present its texture nor give it back, and to release that texture or
  /// its surface aborts the process.
  void abandonAcquired() {
    if (!acquired) return;
    std::ignore = acquired->native.release();
    std::ignore = native.release();
    std::exchange(acquired, {})->expire();
  }

  Device device;
  Size size;
  Format format = Format::RGBA8Unorm;
  Texture standIn;

  NativeWindow window;
  std::uint32_t generation = 0;
  NativeSurface native;
  Size configured;  ///< Empty when the window needs configuring.
  std::shared_ptr<TextureState> acquired;
};

namespace {

/// It also throws once the window has gone.
Format bestFormat(const SurfaceState& surface) {
  WGPUSurfaceCapabilities offers{};
  wgpuSurfaceGetCapabilities(surface.native.get(), surface.device.state().adapter.native.get(),
                             &offers);
  const std::vector<WGPUTextureFormat> formats(offers.formats, offers.formats + offers.formatCount);
  wgpuSurfaceCapabilitiesFreeMembers(offers);
  for (const Format format :
       {Format::BGRA8Unorm, Format::RGBA8Unorm, Format::BGRA8UnormSrgb, Format::RGBA8UnormSrgb}) {
    if (std::ranges::count(formats, toNative(format)) != 0) return format;
  }
  throw Error(ErrorCode::Unsupported,
              fmt::format("{} cannot draw to the window", surface.device.adapter().name),
              {.remedy = "choose the adapter that drives the display"});
}

void connect(SurfaceState& surface) {
  const WGPUSurfaceSourceXlibWindow source{.chain = {.sType = WGPUSType_SurfaceSourceXlibWindow},
                                           .display = surface.window.display,
                                           .window = surface.window.window};
  const WGPUSurfaceDescriptor descriptor{.nextInChain = &source.chain};
  surface.native.reset();
  surface.native.reset(
      wgpuInstanceCreateSurface(surface.device.state().instance.get(), &descriptor));
  surface.generation = surface.device.generation();
  surface.configured = {};
  surface.format = bestFormat(surface);
}

void configure(SurfaceState& surface) {
  const std::uint32_t limit = surface.device.capabilities().maxTextureSize;
  if (std::max(surface.size.width, surface.size.height) > limit) {
    throw Error(ErrorCode::LimitExceeded,
                fmt::format("the window is {}x{}, and the device allows {} pixels a side",
                            surface.size.width, surface.size.height, limit));
  }
  surface.format = bestFormat(surface);
  surface.device.wait();
  const WGPUSurfaceConfiguration configuration{.device = surface.device.state().device.get(),
                                               .format = toNative(surface.format),
                                               .usage = WGPUTextureUsage_RenderAttachment,
                                               .width = surface.size.width,
                                               .height = surface.size.height,
                                               .alphaMode = WGPUCompositeAlphaMode_Auto,
                                               .presentMode = WGPUPresentMode_Fifo};
  wgpuSurfaceConfigure(surface.native.get(), &configuration);
  surface.configured = surface.size;
}

void takeWindowTexture(SurfaceState& surface) {
  if (surface.generation != surface.device.generation()) connect(surface);
  if (surface.configured != surface.size) configure(surface);
  WGPUSurfaceTexture next{};
  wgpuSurfaceGetCurrentTexture(surface.native.get(), &next);
  if (next.status != WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal) surface.configured = {};
  if (next.texture == nullptr) return;
  surface.acquired = std::make_shared<TextureState>(surface.device, NativeTexture(next.texture),
                                                    TextureShape{surface.size, surface.format},
                                                    Usage::Attachment, "window");
  surface.acquired->ofWindow = true;
}

}  // namespace
}  // namespace gpu

Surface::Surface(const Device& device, const NativeWindow& window, Size size)
    : state_(std::make_shared<gpu::SurfaceState>(device, size)) {
  if (window.display == nullptr || window.window == 0) {
    throw Error(ErrorCode::InvalidArgument, "the window has no display or no ID");
  }
  state_->window = window;
  gpu::connect(*state_);
}

Surface::Surface(const Device& device, Size size, Format format)
    : state_(std::make_shared<gpu::SurfaceState>(device, size)) {
  state_->format = format;
}

const Device& Surface::device() const {
  return state_->device;
}

Size Surface::size() const {
  return state_->size;
}

Format Surface::format() const {
  return state_->format;
}

void Surface::resize(Size size) {
  state_->size = size;
}

Texture Surface::acquire() {
  gpu::SurfaceState& self = *state_;
  self.device.recover();
  if (self.isOfLostDevice()) self.abandonAcquired();
  if (self.acquired && self.acquired->shape.size != self.size) present();
  if (self.size.empty()) return {};
  if (self.window.display != nullptr) {
    if (!self.acquired) gpu::takeWindowTexture(self);
    return Texture(self.acquired);
  }
  if (!self.standIn || self.standIn.size() != self.size) {
    self.standIn = Texture::renderTarget(self.device, self.size, self.format);
  }
  return self.standIn;
}

void Surface::present() {
  gpu::SurfaceState& self = *state_;
  if (self.isOfLostDevice()) self.abandonAcquired();
  if (!self.acquired) return;
  if (!self.acquired->drawn) {
    // Vulkan can present only an image that some submission has waited for.
    const RenderAttachment blank{.texture = Texture(self.acquired), .clearValue = {0, 0, 0, 1}};
    Encoder encoder(self.device);
    encoder.beginRender({&blank, 1});
    encoder.submit();
  }
  self.device.state().attempt([&] {
    if (wgpuSurfacePresent(self.native.get()) != WGPUStatus_Success) self.configured = {};
  });
  std::exchange(self.acquired, {})->expire();
}

}  // namespace weft
