// Opening a native device, losing it, and putting another behind the same handles.

#include <fmt/core.h>

#include <utility>
#include <weft/core/log.hpp>

#include "device_state.hpp"

namespace weft {
namespace gpu {
namespace {

Capabilities capabilitiesOf(WGPUDevice device) {
  WGPULimits limits{};
  wgpuDeviceGetLimits(device, &limits);
  const auto has = [&](WGPUFeatureName name) { return wgpuDeviceHasFeature(device, name) != 0; };
  return {.timestamps = has(WGPUFeatureName_TimestampQuery),
          .primitiveIndex = has(feature(WGPUNativeFeature_ShaderPrimitiveIndex)),
          .indirectFirstInstance = has(WGPUFeatureName_IndirectFirstInstance),
          .depthClamp = has(WGPUFeatureName_DepthClipControl),
          .float32Filterable = has(WGPUFeatureName_Float32Filterable),
          .subgroups = has(feature(WGPUNativeFeature_Subgroup)),
          .maxTextureSize = limits.maxTextureDimension2D,
          .maxTextureSize3d = limits.maxTextureDimension3D,
          .maxTextureLayers = limits.maxTextureArrayLayers,
          .maxSampledTextures = limits.maxSampledTexturesPerShaderStage,
          .maxSamplers = limits.maxSamplersPerShaderStage,
          .maxStorageTextures = limits.maxStorageTexturesPerShaderStage,
          .maxAttachmentBytes = limits.maxColorAttachmentBytesPerSample,
          .maxBufferSize = limits.maxBufferSize,
          .maxStorageBinding = limits.maxStorageBufferBindingSize};
}

NativeDevice openDevice(const Adapter& adapter, bool baseline) {
  // Without these two callbacks, an error or a lost device aborts the process.
  const WGPUDeviceDescriptor descriptor{
      .requiredFeatureCount = baseline ? 0 : adapter.features.size(),
      .requiredFeatures = adapter.features.data(),
      .requiredLimits = baseline ? nullptr : &adapter.limits,
      .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous,
                                 .callback = [](const WGPUDevice*, WGPUDeviceLostReason,
                                                WGPUStringView, void*, void*) {}},
      .uncapturedErrorCallbackInfo = {
          .callback = [](const WGPUDevice*, WGPUErrorType, WGPUStringView message, void*, void*) {
            warn(flatten(fromNative(message)));
          }}};
  NativeDevice device;
  std::string refusal;
  wgpuAdapterRequestDevice(adapter.native.get(), &descriptor,
                           {.mode = WGPUCallbackMode_AllowSpontaneous,
                            .callback =
                                [](WGPURequestDeviceStatus, WGPUDevice opened,
                                   WGPUStringView message, void* result, void* reason) {
                                  static_cast<NativeDevice*>(result)->reset(opened);
                                  *static_cast<std::string*>(reason) = flatten(fromNative(message));
                                },
                            .userdata1 = &device,
                            .userdata2 = &refusal});
  if (!device) {
    throw Error(ErrorCode::NoAdapter, fmt::format("cannot open {}: {}", adapter.info.name, refusal),
                {.remedy = "choose another adapter"});
  }
  return device;
}

template <class Cache>
void renew(Cache& cache, DeviceState& device) {
  std::destroy_at(&cache);
  std::construct_at(&cache, device);
}

}  // namespace

DeviceState::~DeviceState() {
  dropCaches();
  releaseDevice();
}

void DeviceState::open() {
  if (!options) {
    throw Error(ErrorCode::DeviceLost, "the host's device is lost",
                {.remedy = "open another, and hand it to replaceDevice"});
  }
  Adapter chosen = chooseAdapter(instance.get(), *options);
  NativeDevice opened = openDevice(chosen, options->baseline);
  install(std::move(chosen), std::move(opened));
}

void DeviceState::install(Adapter nextAdapter, NativeDevice next) {
  if (openEncoders > 0) {
    throw Error(ErrorCode::DeviceLost, "an Encoder is still recording for the lost device",
                {.remedy = "destroy it first"});
  }
  if (device) ++generation;
  dropCaches();
  releaseDevice();
  adapter = std::move(nextAdapter);
  device = std::move(next);
  queue.reset(wgpuDeviceGetQueue(device.get()));
  capabilities = capabilitiesOf(device.get());
  if (adapter.info.software &&
      wgpuDeviceHasFeature(device.get(), feature(WGPUNativeFeature_TimestampQueryInsidePasses)) !=
          0 &&
      capabilities.timestamps) {
    const WGPUQuerySetDescriptor queries{.type = WGPUQueryType_Timestamp, .count = mostFillings};
    fillingMarks.reset(wgpuDeviceCreateQuerySet(device.get(), &queries));
  }
  lost = destroyed = false;
  finishedSubmission = lostSubmissions = lastSubmission;
  try {
    for (Restorable* object : objects) object->restore();
  } catch (...) {
    // Some objects are still the old device's, so this one must not be used.
    lost = destroyed = true;
    throw;
  }
}

bool DeviceState::isLost() {
  return lost = lost || attempt([&] { probe(); }).has_value();
}

void DeviceState::probe() const {
  const WGPUBindGroupLayoutDescriptor empty{};
  wgpuBindGroupLayoutRelease(wgpuDeviceCreateBindGroupLayout(device.get(), &empty));
}

void DeviceState::dropCaches() {
  for (BufferPool* pool : {&constants, &readbacks, &resolves}) pool->clear();
  renew(programs, *this);
  renew(bindGroups, *this);
  counters.live.pipelines = counters.live.bindGroups = 0;
  formatSupport.clear();
  timestamps.reset();
  fillingMarks.reset();
  watchedHasFinished = nullptr;
}

void DeviceState::releaseDevice() {
  queue.reset();
  // Releasing waits for the GPU, and aborts if the driver refuses. The handle is the lesser loss.
  if (options && lost && !destroyed) std::ignore = device.release();
  device.reset();
}

Restorable::Restorable(Device owner)
    : device(std::move(owner)), keepsCopy(device.state().cacheScopes == 0) {
  device.state().objects.insert(this);
}

Restorable::~Restorable() {
  device.state().objects.erase(this);
}

}  // namespace gpu

Device::CacheScope::CacheScope(const Device& device) : state_(device.state()) {
  ++state_.cacheScopes;
}

Device::CacheScope::~CacheScope() {
  --state_.cacheScopes;
}

bool Device::isLost() const {
  return state_->isLost();
}

void Device::recover() const {
  if (!isLost()) return;
  try {
    state_->open();
  } catch (const Error& error) {
    throw Error(ErrorCode::DeviceLost, "cannot recover: " + error.cause(), error.context());
  }
}

std::uint32_t Device::generation() const {
  return state_->generation;
}

void Device::simulateLoss() const {
  if (isLost()) return;
  wait();
  wgpuDeviceDestroy(state_->device.get());
  state_->destroyed = true;
}

}  // namespace weft
