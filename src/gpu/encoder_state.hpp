#pragma once

#include <array>
#include <memory>
#include <vector>
#include <weft/gpu/commands.hpp>

#include "device_state.hpp"
#include "readback_state.hpp"

namespace weft::gpu {

/// Everything behind an Encoder.
struct EncoderState {
  explicit EncoderState(Device owner);

  struct Constants {
    const PooledBuffer* buffer;
    std::uint32_t offset;
  };
  /// Copies bytes into the ring, which is written to the GPU just before the submit.
  Constants addConstants(std::span<const std::byte> bytes);

  /// These throw if the call does not belong in the kind of pass that is open.
  void checkDrawing() const;
  [[nodiscard]] WGPURenderPassEncoder drawing() const;
  /// Successive dispatches share one native pass, which costs far more to begin than they do.
  WGPUComputePassEncoder computing();
  WGPUCommandEncoder outsidePasses();
  void endPass();

  /// Makes the program current in the open pass.
  void use(std::shared_ptr<const Program> next);
  /// Sets those of the program's bind groups that have changed.
  void applyBindings();

  Device device;
  NativeEncoder encoder;
  NativeRenderPass renderPass;
  NativeComputePass computePass;
  TargetFormats targetFormats;
  Size targetSize;

  struct Attached {
    std::uint64_t texture;
    Subresources range;
  };
  std::vector<Attached> drawnTo;
  std::vector<Texture> windowTextures;

  BindingTable bindings;
  std::shared_ptr<const Program> program;
  std::array<BoundGroup, 4> groups{};
  std::uint64_t appliedRevision = 0;

  std::vector<std::shared_ptr<PooledBuffer>> constants;
  std::vector<std::shared_ptr<ReadbackState>> readbacks;
  std::uint32_t timestamps = 0;
  std::uint32_t fillings = 0;  ///< In the open render pass.

 private:
  void checkFeedback() const;
};

}  // namespace weft::gpu
