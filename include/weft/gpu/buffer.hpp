#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <vector>
#include <weft/gpu/device.hpp>

namespace weft {

namespace gpu {
struct BufferState;
}

/// A buffer on a device. Copies share it. A default one is empty, and using it throws.
class Buffer {
 public:
  Buffer() = default;
  /// Starts as zero. The size is rounded up to 16 bytes. Throws LimitExceeded if it is too large.
  Buffer(const Device& device, std::uint64_t size, Usage usage, std::string_view label = {});

  explicit operator bool() const { return state_ != nullptr; }
  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] Usage usage() const;
  /// Unique among the process's textures and buffers.
  [[nodiscard]] std::uint64_t id() const;

  /// Lands before the next submitted work, so of two writes between submits only the last is seen.
  /// The offset and the length are multiples of four.
  void write(std::span<const std::byte> bytes, std::uint64_t offset = 0) const;
  /// Waits for the GPU. Encoder::read does not.
  [[nodiscard]] std::vector<std::byte> read() const;

  bool operator==(const Buffer&) const = default;

  /// For the gpu layer's own use.
  [[nodiscard]] const gpu::BufferState& state() const;

 private:
  std::shared_ptr<const gpu::BufferState> state_;
};

}  // namespace weft
