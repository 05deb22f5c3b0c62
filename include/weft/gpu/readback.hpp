#pragma once

#include <cstddef>
#include <memory>
#include <vector>
#include <weft/core/image.hpp>

namespace weft {

namespace gpu {
struct ReadbackState;
}

/// Data on its way back from the GPU, through a pooled buffer. Copies share it.
class Readback {
 public:
  Readback() = default;
  explicit Readback(std::shared_ptr<gpu::ReadbackState> state) : state_(std::move(state)) {}

  explicit operator bool() const { return state_ != nullptr; }
  /// Whether it has arrived, or was lost with the device. It never blocks.
  [[nodiscard]] bool ready() const;

  /// These wait for it. They throw if its commands were never submitted, or the device was lost.
  [[nodiscard]] std::vector<std::byte> bytes() const;
  [[nodiscard]] Image image() const;

 private:
  std::shared_ptr<gpu::ReadbackState> state_;
};

}  // namespace weft
