#include "bind_group_cache.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "device_state.hpp"
#include "resources.hpp"

namespace weft::gpu {

using wgsl::ResourceKind;

namespace {

Error mismatch(const Slot& slot, std::string_view fault, std::string remedy) {
  return {ErrorCode::BindingMismatch,
          fmt::format("the shader's '{}' {}", slot.name, fault),
          {.resource = slot.name, .remedy = std::move(remedy)}};
}

void checkTexture(const Slot& slot, const Binding& bound) {
  const bool stores = slot.kind == ResourceKind::StorageTexture;
  const Usage usage = stores ? Usage::Storage : Usage::Sampled;
  if (!bound.texture || !includes(bound.texture.usage(), usage) ||
      (bound.only != Usage::None && bound.only != usage)) {
    throw mismatch(slot, stores ? "is a storage texture" : "is a sampled texture",
                   stores ? "declare it with store()" : "declare it with sample()");
  }
}

void checkBuffer(const Slot& slot, const Binding& bound) {
  if (slot.kind == ResourceKind::Uniform && bound.constants != nullptr) {
    if (slot.size == 0 || roundUp(slot.size, 16U) == roundUp(bound.size, 16U)) return;
    throw mismatch(slot, fmt::format("has {} bytes, and its value has {}", slot.size, bound.size),
                   "lay both out alike, minding WGSL's 16-byte alignment of vec3 and vec4");
  }
  const bool uniform = slot.kind == ResourceKind::Uniform;
  if (!bound.buffer || !includes(bound.buffer.usage(), uniform ? Usage::Uniform : Usage::Storage)) {
    throw mismatch(slot, uniform ? "is a uniform" : "is a storage buffer",
                   uniform ? "use setUniform() or loadUniform()" : "use load() or store()");
  }
  if (bound.readOnly && slot.entry.buffer.type == WGPUBufferBindingType_Storage) {
    throw mismatch(slot, "is read_write", "declare it with store()");
  }
}

const Binding& checkedBinding(const Slot& slot, const BindingTable& table) {
  const Binding* bound = table.find(slot.hash);
  if (bound == nullptr) {
    throw Error(
        ErrorCode::UndeclaredAccess,
        fmt::format("the shader uses '{}', and nothing has that name", slot.name),
        {.resource = slot.name,
         .remedy = "declare it in the pass with sample(), load(), store() or setUniform()"});
  }
  if (slot.kind == ResourceKind::Sampler) {
    if (!bound->sampler) throw mismatch(slot, "is a sampler", "bind a Sampler to it");
  } else if (slot.kind == ResourceKind::Uniform || slot.kind == ResourceKind::Storage) {
    checkBuffer(slot, *bound);
  } else {
    checkTexture(slot, *bound);
  }
  return *bound;
}

std::uint64_t idOf(const Binding& bound) {
  if (bound.texture) return bound.texture.id();
  if (bound.buffer) return bound.buffer.id();
  return bound.constants != nullptr ? bound.constants->id : 0;
}

std::uint64_t hashOf(const Binding& bound) {
  if (bound.sampler) return std::bit_cast<std::uint64_t>(*bound.sampler);
  const auto range = std::bit_cast<std::array<std::uint64_t, 2>>(bound.range);
  return hashMix(hashMix(hashMix(hashMix(1, idOf(bound)), bound.size), range[0]), range[1]);
}

WGPUAddressMode toNative(Wrap wrap) {
  if (wrap == Wrap::Repeat) return WGPUAddressMode_Repeat;
  return wrap == Wrap::Clamp ? WGPUAddressMode_ClampToEdge : WGPUAddressMode_MirrorRepeat;
}

WGPUFilterMode toNative(Filter filter) {
  return filter == Filter::Linear ? WGPUFilterMode_Linear : WGPUFilterMode_Nearest;
}

}  // namespace

WGPUBindGroupLayout BindGroupCache::layoutFor(std::span<const Slot> slots) {
  std::uint64_t key = 1;
  std::vector<WGPUBindGroupLayoutEntry> entries;
  for (const Slot& slot : slots) {
    const WGPUBindGroupLayoutEntry& entry = entries.emplace_back(slot.entry);
    for (const std::uint64_t field : std::initializer_list<std::uint64_t>{
             entry.binding, entry.visibility, entry.buffer.type, entry.buffer.hasDynamicOffset,
             entry.sampler.type, entry.texture.sampleType, entry.texture.viewDimension,
             entry.storageTexture.access, entry.storageTexture.format,
             entry.storageTexture.viewDimension}) {
      key = hashMix(key, field);
    }
  }
  if (const auto found = layouts_.find(key); found != layouts_.end()) return found->second.get();

  const WGPUBindGroupLayoutDescriptor descriptor{.entryCount = entries.size(),
                                                 .entries = entries.data()};
  NativeBindGroupLayout layout;
  device_.require("laying out the shader's variables", [&] {
    layout.reset(wgpuDeviceCreateBindGroupLayout(device_.device.get(), &descriptor));
  });
  return (layouts_[key] = std::move(layout)).get();
}

BoundGroup BindGroupCache::resolve(const GroupLayout& layout, const BindingTable& table) {
  BoundGroup group;
  std::uint64_t key = hashMix(1, std::bit_cast<std::uintptr_t>(layout.native));
  for (const Slot& slot : layout.slots) {
    const Binding& bound = checkedBinding(slot, table);
    key = hashMix(key, hashOf(bound));
    if (slot.entry.buffer.hasDynamicOffset != 0)
      group.offsets.at(group.offsetCount++) = bound.offset;
  }
  group.key = key;
  const auto found = groups_.find(key);
  group.native = found != groups_.end() ? found->second.native.get() : create(key, layout, table);
  return group;
}

WGPUBindGroup BindGroupCache::create(std::uint64_t key, const GroupLayout& layout,
                                     const BindingTable& table) {
  Group group;
  std::vector<WGPUBindGroupEntry> entries;
  std::string names;
  for (const Slot& slot : layout.slots) {
    const Binding& bound = checkedBinding(slot, table);
    names += fmt::format("{}{}: '{}'", names.empty() ? "" : ", ", slot.entry.binding, slot.name);
    group.resources.push_back(idOf(bound));
    WGPUBindGroupEntry& entry =
        entries.emplace_back(WGPUBindGroupEntry{.binding = slot.entry.binding});
    if (bound.sampler) {
      entry.sampler = samplerFor(*bound.sampler);
    } else if (bound.texture) {
      entry.textureView =
          bound.texture.state().view(bound.range, slot.kind == ResourceKind::Texture
                                                      ? slot.entry.texture.viewDimension
                                                      : slot.entry.storageTexture.viewDimension);
    } else if (bound.buffer) {
      entry.buffer = bound.buffer.state().native.get();
      entry.size = bound.buffer.size();
    } else {
      entry.buffer = bound.constants->native.get();
      entry.size = roundUp(bound.size, 16U);
    }
  }
  const WGPUBindGroupDescriptor descriptor{
      .layout = layout.native, .entryCount = entries.size(), .entries = entries.data()};
  const auto error = device_.attempt(
      [&] { group.native.reset(wgpuDeviceCreateBindGroup(device_.device.get(), &descriptor)); });
  if (error) throw device_.errorFor(fmt::format("binding ({})", names), *error);
  ++device_.counters.created.bindGroups;
  ++device_.counters.live.bindGroups;
  return (groups_[key] = std::move(group)).native.get();
}

WGPUSampler BindGroupCache::samplerFor(const Sampler& sampler) {
  const auto key = std::bit_cast<std::uint64_t>(sampler);
  if (const auto found = samplers_.find(key); found != samplers_.end()) return found->second.get();

  const bool linearMips = sampler.betweenMips == Filter::Linear;
  // Lavapipe's anisotropic filter is fifty times slower, and wrong in compute shaders.
  const bool anisotropic = sampler.isTrilinear() && !device_.adapter.info.software;
  const WGPUSamplerDescriptor descriptor{
      .addressModeU = toNative(sampler.wrapU),
      .addressModeV = toNative(sampler.wrapV),
      .addressModeW = toNative(sampler.wrapV),
      .magFilter = toNative(sampler.magnify),
      .minFilter = toNative(sampler.minify),
      .mipmapFilter =
          linearMips && sampler.mips ? WGPUMipmapFilterMode_Linear : WGPUMipmapFilterMode_Nearest,
      // Clamping to 0 would make every sample a magnification.
      .lodMaxClamp = sampler.mips ? 32.0F : 0.25F,
      .compare = sampler.compare ? WGPUCompareFunction_GreaterEqual : WGPUCompareFunction_Undefined,
      .maxAnisotropy = std::clamp<std::uint16_t>(sampler.anisotropy, 1, anisotropic ? 16 : 1)};
  NativeSampler made;
  device_.require("creating a sampler",
                  [&] { made.reset(wgpuDeviceCreateSampler(device_.device.get(), &descriptor)); });
  return (samplers_[key] = std::move(made)).get();
}

void BindGroupCache::collect() {
  if (released_.empty()) return;
  std::ranges::sort(released_);
  device_.counters.live.bindGroups -= std::erase_if(groups_, [&](const auto& entry) {
    return std::ranges::any_of(entry.second.resources, [&](std::uint64_t id) {
      return std::ranges::binary_search(released_, id);
    });
  });
  released_.clear();
}

}  // namespace weft::gpu
