#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>
#include <weft/gpu/buffer.hpp>
#include <weft/gpu/texture.hpp>
#include <weft/graph/plan.hpp>

namespace weft {

/// The textures and buffers behind plans' slots. Plans run one after another, so all that use a
/// pool share its memory. It holds nothing itself: what no current plan needs is released at once.
class ResourcePool {
 public:
  struct Entry {
    Plan::Slot slot;
    Texture texture;
    Buffer buffer;
  };
  using Lease = std::vector<std::shared_ptr<Entry>>;

  explicit ResourcePool(Device device) : device_(std::move(device)) {}

  [[nodiscard]] const Device& device() const { return device_; }

  /// Makes `lease` hold an entry for each slot, reusing what it and other leases hold.
  void renew(Lease& lease, std::span<const Plan::Slot> slots,
             std::span<const std::string_view> labels);

 private:
  Device device_;
  std::vector<std::weak_ptr<Entry>> entries_;
};

}  // namespace weft
