#pragma once

#include <webgpu.h>

#include <vector>
#include <weft/gpu/buffer.hpp>
#include <weft/gpu/texture.hpp>

// Raw handles, for a host that has WebGPU objects of its own. No other header includes this one.
// The host must link the same wgpu-native as Weft.

namespace weft {

/// Weft takes a reference to each. The device needs both of its callbacks, for uncaptured errors
/// and for loss, or wgpu-native aborts on either.
struct HostDevice {
  WGPUInstance instance = nullptr;
  WGPUAdapter adapter = nullptr;
  WGPUDevice device = nullptr;
};

/// Those of the adapter's features that Weft can use. It works with none of them.
std::vector<WGPUFeatureName> usefulFeatures(WGPUAdapter adapter);

/// Throws InvalidArgument for a null handle.
Device adoptDevice(const HostDevice& host);
/// Device::recover for an adopted device, which only the host can open again. Its textures must be
/// adopted again too. Throws InvalidArgument unless `device` was adopted, and is lost.
void replaceDevice(const Device& device, const HostDevice& host);

/// Takes a reference to a 2D texture of that device, and reads its size, format and usage. Throws
/// Unsupported if it has several samples, or a format that Weft lacks.
Texture adoptTexture(const Device& device, WGPUTexture texture);

/// These add no reference, and change when the device recovers.
HostDevice nativeDevice(const Device& device);
WGPUTexture nativeTexture(const Texture& texture);
WGPUBuffer nativeBuffer(const Buffer& buffer);

}  // namespace weft
