#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <vector>
#include <weft/core/texture_shape.hpp>

namespace weft {

struct AdapterInfo {
  std::string name{};
  std::string driver{};
  std::string backend{};  ///< "Vulkan", "Metal" or "D3D12".
  std::string type{};     ///< "discrete", "integrated", "software" or "unknown".
  bool software = false;
  std::vector<std::string> features{};  ///< Those that Weft can use.
  std::uint32_t maxTextureSize = 0;
  std::uint64_t maxStorageBinding = 0;
};

/// Best first. It is empty if no driver is installed.
std::vector<AdapterInfo> listAdapters();

struct DeviceOptions {
  /// An index into listAdapters(), or part of a name in any case. Empty takes the best.
  std::string adapter{};
  bool requireGpu = false;  ///< Refuse a software adapter.
  /// Keep to WebGPU's default features and limits, as the plainest device would.
  bool baseline = false;
};

struct Capabilities {
  bool timestamps = false;
  bool primitiveIndex = false;
  bool indirectFirstInstance = false;
  bool depthClamp = false;
  bool float32Filterable = false;
  bool subgroups = false;
  std::uint32_t maxTextureSize = 0;
  std::uint32_t maxTextureSize3d = 0;
  std::uint32_t maxTextureLayers = 0;
  std::uint32_t maxSampledTextures = 0;  ///< For one shader stage, as are the next two.
  std::uint32_t maxSamplers = 0;
  std::uint32_t maxStorageTextures = 0;
  std::uint32_t maxAttachmentBytes = 0;  ///< For one pixel of all colour attachments.
  std::uint64_t maxBufferSize = 0;
  std::uint64_t maxStorageBinding = 0;
};

struct ObjectCounts {
  std::uint64_t textures = 0;
  std::uint64_t textureViews = 0;
  std::uint64_t buffers = 0;
  std::uint64_t pipelines = 0;
  std::uint64_t bindGroups = 0;

  bool operator==(const ObjectCounts&) const = default;
};

struct DeviceCounters {
  ObjectCounts created{};  ///< Since the device was opened. A steady frame adds nothing.
  ObjectCounts live{};
  std::uint64_t textureBytes = 0;
  std::uint64_t bufferBytes = 0;
};

namespace gpu {
struct DeviceState;
}

/// A WebGPU device. Copies share it, and it lasts as long as anything made from it. One thread at
/// a time uses it and its objects.
///
/// It outlives the loss of the driver's device: `recover` puts a new one behind the same handles.
class Device {
 public:
  /// Textures and buffers that are made while it lives keep no copy of what is written to them.
  /// It is for caches, whose owner fills them anew when `generation` changes.
  class CacheScope {
   public:
    explicit CacheScope(const Device& device);
    CacheScope(const CacheScope&) = delete;
    CacheScope& operator=(const CacheScope&) = delete;
    ~CacheScope();

   private:
    gpu::DeviceState& state_;
  };

  /// Throws NoAdapter, saying what to install or which adapters there are.
  explicit Device(const DeviceOptions& options = {});

  [[nodiscard]] const AdapterInfo& adapter() const;
  [[nodiscard]] const Capabilities& capabilities() const;
  [[nodiscard]] DeviceCounters counters() const;

  [[nodiscard]] bool supports(Format format, Usage usage) const;
  [[nodiscard]] bool canFilter(Format format) const;
  /// The first of `formats` that compute shaders can store to. End the list with one that every
  /// device can: RGBA8Unorm, RGBA16Float, or any with 32-bit channels.
  [[nodiscard]] Format firstStorable(std::initializer_list<Format> formats) const;

  /// Returns when the GPU has finished everything submitted.
  void wait() const;
  /// Names the work that has been submitted so far, for `waitFor`.
  [[nodiscard]] std::uint64_t lastSubmission() const;
  /// Returns when the GPU has finished that submission and those before it.
  void waitFor(std::uint64_t submission) const;
  /// Whether `waitFor` would return at once. It never blocks.
  [[nodiscard]] bool hasFinished(std::uint64_t submission) const;

  /// Until it recovers, whatever needs a lost device throws DeviceLost.
  [[nodiscard]] bool isLost() const;
  /// If it is lost, opens it again, as a Renderer does by itself. Textures and buffers then hold
  /// what the CPU last wrote to them, and otherwise zero. Throws DeviceLost if it cannot yet.
  void recover() const;
  /// How many times it has recovered.
  [[nodiscard]] std::uint32_t generation() const;
  /// Destroys the driver's device, to test what follows.
  void simulateLoss() const;

  bool operator==(const Device&) const = default;

  /// For the gpu layer's own use.
  explicit Device(gpu::DeviceState& state);
  [[nodiscard]] gpu::DeviceState& state() const { return *state_; }

 private:
  std::shared_ptr<gpu::DeviceState> state_;
};

}  // namespace weft
