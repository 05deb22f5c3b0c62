#pragma once

#include <map>
#include <string>
#include <vector>
#include <weft/gpu/buffer.hpp>
#include <weft/gpu/texture.hpp>

#include "native.hpp"
#include "restorable.hpp"

namespace weft::gpu {

struct TextureState : DeviceImage, Restorable, std::enable_shared_from_this<TextureState> {
  TextureState(Device owner, NativeTexture texture, const TextureShape& textureShape, Usage allowed,
               std::string_view name);
  TextureState(const TextureState&) = delete;
  TextureState& operator=(const TextureState&) = delete;
  ~TextureState() override;

  void restore() override;

  /// Made on first use. `range` has real counts.
  WGPUTextureView view(const Subresources& range, WGPUTextureViewDimension dimension) const;

  /// A window's texture is gone once it is presented, whoever still refers to it.
  void expire();

  NativeTexture native;
  bool ofHost = false;
  bool ofWindow = false;
  mutable bool drawn = false;  ///< Kept for a window's texture alone.
  TextureShape shape;
  Usage usage;
  std::string label;
  std::uint64_t id;
  mutable std::map<std::uint32_t, std::vector<std::byte>> writtenMips;
  mutable bool hasFilteredMips = false;

 private:
  struct View {
    Subresources range;
    WGPUTextureViewDimension dimension;
    NativeView native;
  };
  mutable std::vector<View> views_;
};

struct BufferState : Restorable {
  BufferState(Device owner, std::uint64_t bytes, Usage allowed, std::string_view name);
  BufferState(const BufferState&) = delete;
  BufferState& operator=(const BufferState&) = delete;
  ~BufferState() override;

  void restore() override;
  void upload(std::span<const std::byte> bytes, std::uint64_t offset) const;

  NativeBuffer native;
  std::uint64_t size;
  Usage usage;
  std::string label;
  std::uint64_t id;
  mutable std::vector<std::byte> written;

 private:
  [[nodiscard]] NativeBuffer create() const;
};

/// Unchecked: call it inside DeviceState::attempt.
NativeTexture createNativeTexture(const DeviceState& device, const TextureShape& shape, Usage usage,
                                  std::string_view label);

void throwIfExpired(const TextureState& texture);

/// Submitting a texture that its host has destroyed aborts the process, and nothing before that
/// would notice.
void throwIfDestroyed(const TextureState& texture);

[[noreturn]] void throwUnusable(std::string_view label, bool foreign);

/// Throws InvalidArgument unless a texture or buffer belongs to `device` and allows `usage`.
template <class State>
State& usable(State& object, const Device& device, Usage usage) {
  if constexpr (requires { object.ofHost; }) {
    if (object.ofHost) throwIfDestroyed(object);
  }
  if (object.device != device || !includes(object.usage, usage)) {
    throwUnusable(object.label, object.device != device);
  }
  return object;  // NOLINT(bugprone-return-const-ref-from-parameter): a handle owns it.
}

}  // namespace weft::gpu
