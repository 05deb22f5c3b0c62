#pragma once

#include <array>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>
#include <weft/gpu/reflection.hpp>

#include "bindings.hpp"
#include "native.hpp"

namespace weft::gpu {

/// One variable that a program uses.
struct Slot {
  std::string name;
  std::uint64_t hash = 0;
  wgsl::ResourceKind kind = wgsl::ResourceKind::Uniform;
  std::uint32_t size = 0;  ///< Of a buffer's type, if it is known.
  WGPUBindGroupLayoutEntry entry{};
};

struct GroupLayout {
  WGPUBindGroupLayout native = nullptr;
  std::vector<Slot> slots;  ///< In order of binding.
};

/// A bind group with its uniforms' dynamic offsets.
struct BoundGroup {
  WGPUBindGroup native = nullptr;
  std::uint64_t key = 0;  ///< A new group may be given a released one's address.
  std::uint32_t offsetCount = 0;
  std::array<std::uint32_t, 12> offsets{};

  bool operator==(const BoundGroup&) const = default;
};

/// Layouts, samplers and bind groups, each made once.
class BindGroupCache {
 public:
  explicit BindGroupCache(DeviceState& device) : device_(device) {}

  WGPUBindGroupLayout layoutFor(std::span<const Slot> slots);

  /// Throws UndeclaredAccess or BindingMismatch, naming the variable.
  BoundGroup resolve(const GroupLayout& layout, const BindingTable& table);

  /// A bind group keeps its resources alive, so `collect` drops those of a released one.
  void forget(std::uint64_t id) { released_.push_back(id); }
  void collect();

 private:
  struct Group {
    NativeBindGroup native;
    std::vector<std::uint64_t> resources;
  };

  WGPUBindGroup create(std::uint64_t key, const GroupLayout& layout, const BindingTable& table);
  WGPUSampler samplerFor(const Sampler& sampler);

  DeviceState& device_;
  std::unordered_map<std::uint64_t, NativeBindGroupLayout> layouts_;
  std::unordered_map<std::uint64_t, NativeSampler> samplers_;
  std::unordered_map<std::uint64_t, Group> groups_;
  std::vector<std::uint64_t> released_;
};

}  // namespace weft::gpu
