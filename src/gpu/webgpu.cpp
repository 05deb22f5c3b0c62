#include <utility>
#include <weft/gpu/webgpu.hpp>

#include "device_state.hpp"
#include "resources.hpp"

namespace weft {
namespace {

gpu::Adapter shareAdapter(WGPUAdapter adapter) {
  if (adapter == nullptr) throw Error(ErrorCode::InvalidArgument, "the host's adapter is null");
  wgpuAdapterAddRef(adapter);
  return gpu::describe(adapter);
}

void install(gpu::DeviceState& state, const HostDevice& host) {
  if (host.instance == nullptr || host.device == nullptr)
    throw Error(ErrorCode::InvalidArgument, "the host's instance or device is null");
  gpu::Adapter adapter = shareAdapter(host.adapter);
  wgpuInstanceAddRef(host.instance);
  state.instance.reset(host.instance);
  wgpuDeviceAddRef(host.device);
  state.install(std::move(adapter), gpu::NativeDevice(host.device));
}

Format formatOf(WGPUTexture texture) {
  for (auto index = 0U; index <= static_cast<unsigned>(Format::Depth32Float); ++index) {
    const auto format = static_cast<Format>(index);
    if (gpu::toNative(format) == wgpuTextureGetFormat(texture)) return format;
  }
  throw Error(ErrorCode::Unsupported, "the host's texture has a format that Weft lacks",
              {.remedy = "use one that weft::Format names"});
}

Usage usageOf(WGPUTexture texture) {
  const auto flag = [given = wgpuTextureGetUsage(texture)](WGPUTextureUsage native, Usage usage) {
    return (given & native) != 0 ? usage : Usage::None;
  };
  return flag(WGPUTextureUsage_TextureBinding, Usage::Sampled) |
         flag(WGPUTextureUsage_StorageBinding, Usage::Storage) |
         flag(WGPUTextureUsage_RenderAttachment, Usage::Attachment) |
         flag(WGPUTextureUsage_CopySrc, Usage::CopySource) |
         flag(WGPUTextureUsage_CopyDst, Usage::CopyTarget);
}

}  // namespace

void gpu::throwIfDestroyed(const TextureState& texture) {
  DeviceState& device = texture.device.state();
  const auto view = [&] { NativeView(wgpuTextureCreateView(texture.native.get(), nullptr)); };
  if (texture.native && !device.attempt(view)) return;
  device.requireAlive("using the host's texture");
  throw Error(ErrorCode::StaleHandle, "the host's texture was destroyed, or lost with its device",
              {.resource = texture.label, .remedy = "adopt another"});
}

std::vector<WGPUFeatureName> usefulFeatures(WGPUAdapter adapter) {
  return shareAdapter(adapter).features;
}

Device adoptDevice(const HostDevice& host) {
  const auto state = std::make_shared<gpu::DeviceState>();
  install(*state, host);
  return Device(*state);
}

void replaceDevice(const Device& device, const HostDevice& host) {
  if (device.state().options || !device.isLost()) {
    throw Error(ErrorCode::InvalidArgument, "only an adopted device that is lost can be replaced");
  }
  install(device.state(), host);
}

Texture adoptTexture(const Device& device, WGPUTexture texture) {
  if (texture == nullptr) throw Error(ErrorCode::InvalidArgument, "the host's texture is null");
  if (wgpuTextureGetDimension(texture) != WGPUTextureDimension_2D ||
      wgpuTextureGetSampleCount(texture) != 1) {
    throw Error(ErrorCode::Unsupported, "the host's texture is not 2D with one sample");
  }
  const TextureShape shape{.size = {wgpuTextureGetWidth(texture), wgpuTextureGetHeight(texture)},
                           .format = formatOf(texture),
                           .mips = wgpuTextureGetMipLevelCount(texture),
                           .layers = wgpuTextureGetDepthOrArrayLayers(texture)};
  shape.validate();
  wgpuTextureAddRef(texture);
  auto state = std::make_shared<gpu::TextureState>(device, gpu::NativeTexture(texture), shape,
                                                   usageOf(texture), "host texture");
  state->ofHost = true;
  state->keepsCopy = false;
  return Texture(std::move(state));
}

HostDevice nativeDevice(const Device& device) {
  const gpu::DeviceState& state = device.state();
  return {state.instance.get(), state.adapter.native.get(), state.device.get()};
}

WGPUTexture nativeTexture(const Texture& texture) {
  return texture.state().native.get();
}

WGPUBuffer nativeBuffer(const Buffer& buffer) {
  return buffer.state().native.get();
}

}  // namespace weft
