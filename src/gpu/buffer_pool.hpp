#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "native.hpp"

namespace weft::gpu {

struct DeviceState;

struct PooledBuffer {
  NativeBuffer native;
  std::uint64_t size = 0;
  std::uint64_t id = 0;
  std::uint64_t lastUse = 0;       ///< A count of submissions.
  std::vector<std::byte> staging;  ///< What an encoder will write to it.
};

/// Scratch buffers of one usage. A buffer is free again once nobody else holds its pointer.
class BufferPool {
 public:
  BufferPool(DeviceState& device, WGPUBufferUsage usage) : device_(device), usage_(usage) {}

  /// The same requests get the same buffers, so their bind groups stay cached.
  std::shared_ptr<PooledBuffer> take(std::uint64_t size);
  /// Releases those that have long been idle.
  void trim();
  /// Lets go of them all, for a device that is lost.
  void clear();

 private:
  DeviceState& device_;
  WGPUBufferUsage usage_;
  std::vector<std::shared_ptr<PooledBuffer>> buffers_;
};

}  // namespace weft::gpu
