#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "device_state.hpp"
#include "resources.hpp"

namespace weft {
namespace gpu {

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
  return error;
}

Error DeviceState::errorFor(std::string_view what, const NativeError& error) {
  if (isLost()) {
    return {ErrorCode::DeviceLost,
            fmt::format("{} failed: the device is lost", what),
            {.remedy = "render a frame or call Device::recover, and try again"}};
  }
  return {
      error.type == WGPUErrorType_OutOfMemory ? ErrorCode::OutOfMemory : ErrorCode::DeviceRejected,
      fmt::format("{} failed: {}", what, flatten(error.message))};
}

void DeviceState::requireAlive(std::string_view what) {
  if (isLost()) throw errorFor(what, {});
}

void DeviceState::poll(std::uint64_t submission) {
  // Polling for a submission that this queue never made aborts the process.
  submission = std::min(submission, lastSubmission);
  if (lost || (submission != 0 && submission <= lostSubmissions)) return;
  const WGPUSubmissionIndex index = submission - lostSubmissions;
  wgpuDevicePoll(device.get(), submission != 0 ? 1 : 0, submission != 0 ? &index : nullptr);
  finishedSubmission = std::max(finishedSubmission, submission);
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

Device::Device(const DeviceOptions& options) : state_(std::make_shared<gpu::DeviceState>()) {
  state_->options = options;
  state_->instance = gpu::sharedInstance();
  state_->open();
}

Device::Device(gpu::DeviceState& state) : state_(state.shared_from_this()) {}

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
  const auto known = state_->formatSupport.find(key);
  if (known != state_->formatSupport.end()) return known->second;
  // The C API cannot be asked what a format is good for, so try it.
  const bool refused =
      state_
          ->attempt([&] {
            gpu::createNativeTexture(*state_, {.size = {1, 1}, .format = format}, usage, {});
          })
          .has_value();
  if (refused) state_->requireAlive("trying a format");
  return state_->formatSupport[key] = !refused;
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
  if (!state_->lost) wgpuDevicePoll(state_->device.get(), 1, nullptr);
  state_->finishedSubmission = state_->lastSubmission;
}

std::uint64_t Device::lastSubmission() const {
  return state_->lastSubmission;
}

void Device::waitFor(std::uint64_t submission) const {
  if (submission != 0) state_->poll(submission);
}

bool Device::hasFinished(std::uint64_t submission) const {
  using Flag = std::shared_ptr<std::atomic<bool>>;
  gpu::DeviceState& self = *state_;
  const auto isKnown = [&] {
    if (self.watchedHasFinished && *self.watchedHasFinished) {
      self.finishedSubmission = std::max(self.finishedSubmission, self.watchedSubmission);
      self.watchedHasFinished = nullptr;
    }
    return std::min(submission, self.lastSubmission) <= self.finishedSubmission;
  };
  if (isKnown() || self.isLost()) return true;
  // The queue is watched only on demand, so that frames which nobody asks about pay nothing.
  if (!self.watchedHasFinished) {
    self.watchedSubmission = self.lastSubmission;
    self.watchedHasFinished = std::make_shared<std::atomic<bool>>();
    // NOLINTBEGIN(clang-analyzer-cplusplus.NewDeleteLeaks): the callback frees its flag.
    wgpuQueueOnSubmittedWorkDone(
        self.queue.get(), {.mode = WGPUCallbackMode_AllowSpontaneous,
                           .callback =
                               [](WGPUQueueWorkDoneStatus, void* pointer, void*) {
                                 const std::unique_ptr<Flag> flag(static_cast<Flag*>(pointer));
                                 **flag = true;
                               },
                           .userdata1 = std::make_unique<Flag>(self.watchedHasFinished).release()});
  }
  self.poll();
  // NOLINTEND(clang-analyzer-cplusplus.NewDeleteLeaks)
  return isKnown();
}

}  // namespace weft
