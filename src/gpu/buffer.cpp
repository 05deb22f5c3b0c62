#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <weft/gpu/commands.hpp>

#include "device_state.hpp"
#include "resources.hpp"

namespace weft {
namespace gpu {

BufferState::BufferState(Device owner, std::uint64_t bytes, Usage allowed, std::string_view name)
    : Restorable(std::move(owner)), size(bytes), usage(allowed), label(name), id(newObjectId()) {
  native = create();
}

NativeBuffer BufferState::create() const {
  const auto flag = [&](Usage wanted, WGPUBufferUsage nativeUsage) {
    return includes(usage, wanted) ? nativeUsage : WGPUBufferUsage_None;
  };
  return device.state().createBuffer(size,
                                     flag(Usage::Storage, WGPUBufferUsage_Storage) |
                                         flag(Usage::Uniform, WGPUBufferUsage_Uniform) |
                                         flag(Usage::Vertex, WGPUBufferUsage_Vertex) |
                                         flag(Usage::Index, WGPUBufferUsage_Index) |
                                         flag(Usage::Indirect, WGPUBufferUsage_Indirect) |
                                         flag(Usage::CopySource, WGPUBufferUsage_CopySrc) |
                                         flag(Usage::CopyTarget, WGPUBufferUsage_CopyDst),
                                     label);
}

BufferState::~BufferState() {
  device.state().retireBuffer(id, size);
}

void BufferState::restore() {
  native = create();
  device.state().retireBuffer(id, size);
  upload(written, 0);
}

void BufferState::upload(std::span<const std::byte> bytes, std::uint64_t offset) const {
  if (bytes.empty()) return;
  DeviceState& owner = device.state();
  owner.require("writing a buffer", [&] {
    wgpuQueueWriteBuffer(owner.queue.get(), native.get(), offset, bytes.data(), bytes.size());
  });
}

}  // namespace gpu

Buffer::Buffer(const Device& device, std::uint64_t size, Usage usage, std::string_view label)
    : state_(std::make_shared<gpu::BufferState>(
          device, std::max({roundUp<std::uint64_t>(size, 16), size, std::uint64_t{16}}), usage,
          label.empty() ? "buffer" : label)) {}

std::uint64_t Buffer::size() const {
  return state().size;
}

Usage Buffer::usage() const {
  return state().usage;
}

std::uint64_t Buffer::id() const {
  return state().id;
}

void Buffer::write(std::span<const std::byte> bytes, std::uint64_t offset) const {
  const gpu::BufferState& buffer = gpu::usable(state(), state().device, Usage::CopyTarget);
  if (offset % 4 != 0 || bytes.size() % 4 != 0 || offset > size() ||
      bytes.size() > size() - offset) {
    throw Error(ErrorCode::InvalidArgument,
                fmt::format("cannot write {} bytes at {} to '{}', which has {}", bytes.size(),
                            offset, buffer.label, size()),
                {.remedy = "stay inside it, in multiples of four bytes"});
  }
  if (buffer.keepsCopy) {
    buffer.written.resize(std::max<std::size_t>(buffer.written.size(), offset + bytes.size()));
    std::ranges::copy(bytes, buffer.written.data() + offset);
  }
  buffer.upload(bytes, offset);
}

std::vector<std::byte> Buffer::read() const {
  Encoder encoder(state().device);
  const Readback contents = encoder.read(*this);
  encoder.submit();
  return contents.bytes();
}

const gpu::BufferState& Buffer::state() const {
  if (!state_) throw Error(ErrorCode::InvalidArgument, "the buffer is empty");
  return *state_;
}

}  // namespace weft
