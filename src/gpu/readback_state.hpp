#pragma once

#include <memory>
#include <weft/gpu/device.hpp>

#include "buffer_pool.hpp"

namespace weft::gpu {

struct ReadbackState {
  enum class Status : std::uint8_t { Recorded, Mapping, Mapped, Failed };

  ReadbackState(Device owner, std::uint64_t bytesInRow, std::uint32_t rowCount);
  ReadbackState(const ReadbackState&) = delete;
  ReadbackState& operator=(const ReadbackState&) = delete;
  ~ReadbackState();

  /// After the copy has been submitted.
  void map();
  /// Touching its buffer then may abort the process.
  [[nodiscard]] bool isLost() const;

  Device device;
  std::uint64_t rowBytes;
  std::uint64_t rowPitch;  ///< WebGPU pads rows to 256 bytes.
  std::uint32_t rows;
  Format format = Format::R8Unorm;
  std::shared_ptr<PooledBuffer> buffer;
  std::uint32_t generation = device.generation();
  std::uint64_t submission = 0;
  /// Shared with the map callback, which may outlive this.
  std::shared_ptr<Status> status = std::make_shared<Status>(Status::Recorded);
};

}  // namespace weft::gpu
