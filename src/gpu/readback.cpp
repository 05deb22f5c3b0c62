#include <cstring>
#include <utility>
#include <weft/gpu/readback.hpp>

#include "device_state.hpp"
#include "readback_state.hpp"

namespace weft {

using Status = gpu::ReadbackState::Status;

namespace gpu {
namespace {

/// Keeps the buffer out of the pool until mapping has ended, since submitting a buffer that is
/// mapped or mapping aborts the process.
struct PendingMap {
  std::shared_ptr<PooledBuffer> buffer;
  std::shared_ptr<Status> status;
};

}  // namespace

ReadbackState::ReadbackState(Device owner, std::uint64_t bytesInRow, std::uint32_t rowCount)
    : device(std::move(owner)),
      rowBytes(bytesInRow),
      rowPitch(roundUp<std::uint64_t>(bytesInRow, 256)),
      rows(rowCount),
      buffer(device.state().readbacks.take(rowPitch * rows)) {}

ReadbackState::~ReadbackState() {
  // Unmapping also cancels a map that is pending.
  if (*status != Status::Mapping && *status != Status::Mapped) return;
  if (isLost()) return;
  device.state().attempt([&] { wgpuBufferUnmap(buffer->native.get()); });
}

bool ReadbackState::isLost() const {
  return generation != device.generation() || device.isLost();
}

void ReadbackState::map() {
  submission = device.lastSubmission();
  *status = Status::Mapping;
  const WGPUBufferMapCallbackInfo done{
      .mode = WGPUCallbackMode_AllowSpontaneous,
      .callback =
          [](WGPUMapAsyncStatus result, WGPUStringView, void* pointer, void*) {
            const std::unique_ptr<PendingMap> pending(static_cast<PendingMap*>(pointer));
            *pending->status =
                result == WGPUMapAsyncStatus_Success ? Status::Mapped : Status::Failed;
          },
      .userdata1 = new PendingMap{buffer, status}};
  wgpuBufferMapAsync(buffer->native.get(), WGPUMapMode_Read, 0, rowPitch * rows, done);
}

}  // namespace gpu

bool Readback::ready() const {
  if (!state_ || *state_->status == Status::Recorded) return false;
  if (*state_->status != Status::Mapping || state_->isLost()) return true;
  state_->device.state().poll();
  return *state_->status != Status::Mapping;
}

std::vector<std::byte> Readback::bytes() const {
  if (!state_ || *state_->status == Status::Recorded) {
    throw Error(ErrorCode::InvalidArgument, "the readback's commands were never submitted");
  }
  const gpu::ReadbackState& state = *state_;
  const bool isLost = state.isLost();
  if (!isLost && *state.status == Status::Mapping) state.device.waitFor(state.submission);
  if (!isLost && *state.status == Status::Mapping) state.device.wait();
  if (isLost || *state.status != Status::Mapped) {
    throw Error(ErrorCode::DeviceLost, "the data was lost with the device",
                {.remedy = "render it again"});
  }
  const auto* mapped = static_cast<const std::byte*>(
      wgpuBufferGetConstMappedRange(state.buffer->native.get(), 0, state.rowPitch * state.rows));
  std::vector<std::byte> bytes;
  bytes.reserve(state.rowBytes * state.rows);
  for (std::uint32_t row = 0; row < state.rows; ++row, mapped += state.rowPitch) {
    bytes.insert(bytes.end(), mapped, mapped + state.rowBytes);
  }
  return bytes;
}

Image Readback::image() const {
  std::vector<std::byte> texels = bytes();
  const auto width = static_cast<std::uint32_t>(state_->rowBytes / infoOf(state_->format).bytes);
  return {{width, state_->rows}, state_->format, std::move(texels)};
}

}  // namespace weft
