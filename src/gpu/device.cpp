#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <weft/core/log.hpp>

#include "device_state.hpp"
#include "resources.hpp"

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

NativeDevice openDevice(const Adapter& adapter, bool baseline, bool& lost) {
  // Without these two callbacks, an error or a lost device aborts the process.
  const WGPUDeviceDescriptor descriptor{
      .requiredFeatureCount = baseline ? 0 : adapter.features.size(),
      .requiredFeatures = adapter.features.data(),
      .requiredLimits = baseline ? nullptr : &adapter.limits,
      .deviceLostCallbackInfo = {.mode = WGPUCallbackMode_AllowSpontaneous,
                                 .callback = [](const WGPUDevice*, WGPUDeviceLostReason,
                                                WGPUStringView, void* flag,
                                                void*) { *static_cast<bool*>(flag) = true; },
                                 .userdata1 = &lost},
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

}  // namespace

DeviceState::DeviceState(const DeviceOptions& options)
    : instance(createInstance()),
      adapter(chooseAdapter(instance.get(), options)),
      device(openDevice(adapter, options.baseline, lost)),
      queue(wgpuDeviceGetQueue(device.get())),
      capabilities(capabilitiesOf(device.get())) {}

void DeviceState::beginAttempt() const {
  wgpuDevicePushErrorScope(device.get(), WGPUErrorFilter_OutOfMemory);
  wgpuDevicePushErrorScope(device.get(), WGPUErrorFilter_Validation);
}

std::optional<NativeError> DeviceState::endAttempt() const {
  std::optional<NativeError> error;
  const WGPUPopErrorScopeCallbackInfo keep{
      .mode = WGPUCallbackMode_AllowSpontaneous,
      .callback =
          [](WGPUPopErrorScopeStatus, WGPUErrorType type, WGPUStringView message, void* result,
             void*) {
            if (type == WGPUErrorType_NoError) return;
            *static_cast<std::optional<NativeError>*>(result) = {type,
                                                                 std::string(fromNative(message))};
          },
      .userdata1 = &error};
  wgpuDevicePopErrorScope(device.get(), keep);
  wgpuDevicePopErrorScope(device.get(), keep);
  if (lost && !error) error = {WGPUErrorType_Unknown, "the device is lost"};
  return error;
}

Error DeviceState::errorFor(std::string_view what, const NativeError& error) const {
  ErrorCode code = ErrorCode::DeviceRejected;
  if (error.type == WGPUErrorType_OutOfMemory) code = ErrorCode::OutOfMemory;
  if (lost || error.message.find("device is lost") != std::string::npos)
    code = ErrorCode::DeviceLost;
  return {code, fmt::format("{} failed: {}", what, flatten(error.message))};
}

bool DeviceState::canFilter(Format format) const {
  const FormatInfo& info = infoOf(format);
  if (info.kind == TexelKind::Uint || info.kind == TexelKind::Depth) return false;
  return info.bytes < 4 * info.channels || capabilities.float32Filterable;
}

NativeBuffer DeviceState::createBuffer(std::uint64_t size, WGPUBufferUsage usage,
                                       std::string_view label) {
  if (size > capabilities.maxBufferSize) {
    throw Error(ErrorCode::LimitExceeded,
                fmt::format("buffer '{}' needs {} bytes, and the device allows {}", label, size,
                            capabilities.maxBufferSize),
                {.resource = std::string(label)});
  }
  bindGroups.collect();
  const WGPUBufferDescriptor descriptor{.label = toNative(label), .usage = usage, .size = size};
  NativeBuffer buffer;
  require("creating a buffer",
          [&] { buffer.reset(wgpuDeviceCreateBuffer(device.get(), &descriptor)); });
  ++counters.created.buffers;
  ++counters.live.buffers;
  counters.bufferBytes += size;
  return buffer;
}

void DeviceState::retireBuffer(std::uint64_t id, std::uint64_t size) {
  --counters.live.buffers;
  counters.bufferBytes -= size;
  bindGroups.forget(id);
}

std::uint64_t newObjectId() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

std::string flatten(std::string_view message) {
  std::string line;
  while (!message.empty()) {
    std::string_view part = message.substr(0, message.find('\n'));
    message.remove_prefix(std::min(part.size() + 1, message.size()));
    part.remove_prefix(std::min(part.find_first_not_of(' '), part.size()));
    if (part.empty() || part == "Validation Error" || part == "Caused by:" ||
        part.starts_with("In wgpu")) {
      continue;
    }
    if (!line.empty()) line += ": ";
    line += part;
  }
  return line;
}

}  // namespace gpu

Device::Device(const DeviceOptions& options)
    : state_(std::make_shared<gpu::DeviceState>(options)) {}

const AdapterInfo& Device::adapter() const {
  return state_->adapter.info;
}

const Capabilities& Device::capabilities() const {
  return state_->capabilities;
}

DeviceCounters Device::counters() const {
  state_->bindGroups.collect();
  return state_->counters;
}

bool Device::supports(Format format, Usage usage) const {
  const auto key = (static_cast<std::uint32_t>(usage) << 8U) | static_cast<std::uint32_t>(format);
  const auto [known, isNew] = state_->formatSupport.try_emplace(key);
  if (isNew) {
    // The C API cannot be asked what a format is good for, so try it.
    known->second = !state_->attempt(
        [&] { gpu::createNativeTexture(*state_, {.size = {1, 1}, .format = format}, usage, {}); });
  }
  return known->second;
}

bool Device::canFilter(Format format) const {
  return state_->canFilter(format);
}

Format Device::firstStorable(std::initializer_list<Format> formats) const {
  for (const Format format : formats) {
    if (supports(format, Usage::Storage)) return format;
  }
  throw Error(ErrorCode::Unsupported, "the device can store to none of the formats",
              {.remedy = "end the list with RGBA16Float or another that every device can"});
}

void Device::wait() const {
  state_->bindGroups.collect();
  wgpuDevicePoll(state_->device.get(), 1, nullptr);
}

std::uint64_t Device::lastSubmission() const {
  return state_->lastSubmission;
}

void Device::waitFor(std::uint64_t submission) const {
  // Polling for a submission that was never made aborts the process.
  const WGPUSubmissionIndex index = std::min(submission, state_->lastSubmission);
  if (index != 0) wgpuDevicePoll(state_->device.get(), 1, &index);
}

}  // namespace weft
