#pragma once

#include <wgpu.h>

#include <memory>
#include <string_view>
#include <type_traits>
#include <weft/core/format.hpp>

/// Thin conveniences over the C API.
namespace weft::gpu {

template <auto ReleaseFunction>
struct Release {
  void operator()(auto* object) const { ReleaseFunction(object); }
};

// Objects are released and never destroyed: submitting a destroyed one aborts the process.
template <class Pointer, auto ReleaseFunction>
using Owned = std::unique_ptr<std::remove_pointer_t<Pointer>, Release<ReleaseFunction>>;

using NativeAdapter = Owned<WGPUAdapter, wgpuAdapterRelease>;
using NativeBindGroup = Owned<WGPUBindGroup, wgpuBindGroupRelease>;
using NativeBindGroupLayout = Owned<WGPUBindGroupLayout, wgpuBindGroupLayoutRelease>;
using NativeBuffer = Owned<WGPUBuffer, wgpuBufferRelease>;
using NativeCommandBuffer = Owned<WGPUCommandBuffer, wgpuCommandBufferRelease>;
using NativeComputePass = Owned<WGPUComputePassEncoder, wgpuComputePassEncoderRelease>;
using NativeComputePipeline = Owned<WGPUComputePipeline, wgpuComputePipelineRelease>;
using NativeDevice = Owned<WGPUDevice, wgpuDeviceRelease>;
using NativeEncoder = Owned<WGPUCommandEncoder, wgpuCommandEncoderRelease>;
using NativeInstance = Owned<WGPUInstance, wgpuInstanceRelease>;
using NativePipelineLayout = Owned<WGPUPipelineLayout, wgpuPipelineLayoutRelease>;
using NativeQuerySet = Owned<WGPUQuerySet, wgpuQuerySetRelease>;
using NativeQueue = Owned<WGPUQueue, wgpuQueueRelease>;
using NativeRenderPass = Owned<WGPURenderPassEncoder, wgpuRenderPassEncoderRelease>;
using NativeRenderPipeline = Owned<WGPURenderPipeline, wgpuRenderPipelineRelease>;
using NativeSampler = Owned<WGPUSampler, wgpuSamplerRelease>;
using NativeShaderModule = Owned<WGPUShaderModule, wgpuShaderModuleRelease>;
using NativeSurface = Owned<WGPUSurface, wgpuSurfaceRelease>;
using NativeTexture = Owned<WGPUTexture, wgpuTextureRelease>;
using NativeView = Owned<WGPUTextureView, wgpuTextureViewRelease>;

/// The length of the longest prefix that is valid UTF-8.
std::size_t validUtf8Length(std::string_view text);

/// wgpu-native trusts text to be UTF-8, so it is cut where it is not.
inline WGPUStringView toNative(std::string_view text) {
  return {text.data(), validUtf8Length(text)};
}

std::string_view fromNative(WGPUStringView text);

WGPUTextureFormat toNative(Format format);

/// From its name in WGSL; Undefined if it is none of Weft's.
WGPUTextureFormat nativeFormatNamed(std::string_view name);

}  // namespace weft::gpu
