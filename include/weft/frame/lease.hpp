#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <weft/gpu/texture.hpp>

namespace weft {

/// A submitted frame's hold on GPU memory. Copies share it.
///
/// WebGPU frees nothing that submitted work uses, and runs its one queue in order. So a lease need
/// only follow that work, and keep later frames from a texture that somebody still wants.
class Lease {
 public:
  enum class State : std::uint8_t {
    Freed,     ///< Nothing was submitted.
    InFlight,  ///< The GPU has not finished.
    Complete,
    Void,  ///< The device was lost.
  };

  Lease() = default;
  /// For the work that has been submitted so far.
  explicit Lease(const Device& device);
  /// The same, with a texture that stays as that work leaves it while the pointer is shared.
  [[nodiscard]] Lease holding(std::shared_ptr<const Texture> texture) const;

  /// It never blocks.
  [[nodiscard]] State state() const;
  /// Returns once it is not in flight.
  void wait() const;

  /// For Device::waitFor. It grows with each submission, across lost devices too.
  [[nodiscard]] std::uint64_t submission() const { return submission_; }
  [[nodiscard]] std::uint32_t generation() const { return generation_; }
  /// Empty unless it came from View::leaseOutput.
  [[nodiscard]] Texture texture() const { return texture_ ? *texture_ : Texture(); }

 private:
  std::optional<Device> device_;
  std::uint64_t submission_ = 0;
  std::uint32_t generation_ = 0;
  std::shared_ptr<const Texture> texture_;
};

}  // namespace weft
